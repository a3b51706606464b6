#include "arrays.hpp"

#include <array>
#include <limits>
#include <string>
#include <string_view>

namespace gaussline::python {
namespace {

/// Looked up once, and kept for the life of the process.
struct NumPy {
  nb::handle module;
  nb::handle empty;
  nb::handle plain;
  nb::handle masked;
  /// By whether they are complex, then by whether they are doubles.
  std::array<std::array<nb::handle, 2>, 2> types;
} numpy;

std::string shape_of(const Py_buffer& buffer) {
  std::string text = "(";
  for (int axis = 0; axis < buffer.ndim; ++axis)
    text += (axis > 0 ? ", " : "") + std::to_string(buffer.shape[axis]);
  return text + (buffer.ndim == 1 ? ",)" : ")");
}

bool has_mask(nb::handle numbers) noexcept {
  return !numbers.type().is(numpy.plain) &&
         PyObject_TypeCheck(numbers.ptr(), reinterpret_cast<PyTypeObject*>(numpy.masked.ptr())) != 0;
}

nb::object as_floating(nb::handle numbers) {
  const nb::object array = numpy.module.attr("asarray")(numbers);
  const nb::object type = array.attr("dtype");
  const char kind = nb::str(type.attr("kind")).c_str()[0];
  if (std::string_view("iufc").find(kind) == std::string_view::npos) {
    throw nb::type_error(nb::str("expected numbers, not {} of dtype {}")
                             .format(numbers.type().attr("__name__"), type)
                             .c_str());
  }
  const bool complex = kind == 'c';
  const bool doubles = kind == 'i' || kind == 'u' || nb::cast<int>(type.attr("itemsize")) > (complex ? 8 : 4);
  nb::object floating =
      array.attr("astype")(numpy.types[complex ? 1 : 0][doubles ? 1 : 0], nb::arg("copy") = false);
  if (!has_mask(numbers)) return floating;
  constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
  const nb::object missing =
      nb::steal(complex ? PyComplex_FromDoubles(kMissing, kMissing) : PyFloat_FromDouble(kMissing));
  return numpy.module.attr("where")(numbers.attr("mask"), missing, floating);
}

}  // namespace

void import_numpy() {
  numpy.module = nb::module_::import_("numpy").release();
  numpy.empty = nb::getattr(numpy.module, "empty").release();
  numpy.plain = nb::getattr(numpy.module, "ndarray").release();
  numpy.masked = nb::getattr(nb::module_::import_("numpy.ma"), "MaskedArray").release();
  const auto type = [](const char* name) { return numpy.module.attr("dtype")(name).release(); };
  numpy.types = {{{type("float32"), type("float64")}, {type("complex64"), type("complex128")}}};
}

Buffer::Buffer(nb::handle numbers, bool writable) {
  const bool as_it_is = (writable || !has_mask(numbers)) && acquire(numbers);
  if (!as_it_is && (writable || !acquire(as_floating(numbers))))
    throw nb::type_error("out must be an array of float32, float64, complex64 or complex128");
  if (writable && buffer_.readonly != 0) {
    PyBuffer_Release(&buffer_);
    throw nb::value_error("out is read-only");
  }
}

bool Buffer::acquire(nb::handle array) noexcept {
  if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  std::string_view format = buffer_.format != nullptr ? buffer_.format : "";
  if (format.starts_with('=')) format.remove_prefix(1);  // not aligned
  complex_ = format.starts_with('Z');
  if (complex_) format.remove_prefix(1);
  doubles_ = format == "d";
  if (doubles_ || format == "f") return true;
  PyBuffer_Release(&buffer_);
  return false;
}

Samples Buffer::samples(const char* name, std::size_t channels, bool complex) const {
  if (complex != complex_)
    throw nb::type_error((std::string(name) + (complex ? " must be complex" : " must be real")).c_str());
  const std::size_t columns = complex ? channels / 2 : channels;
  if (flat() ? columns != 1 : buffer_.ndim != 2 || static_cast<std::size_t>(buffer_.shape[1]) != columns) {
    throw std::invalid_argument(std::string(name) + " must have the shape (frames, " +
                                std::to_string(columns) + "), not " + shape_of(buffer_));
  }
  return {.data = static_cast<std::byte*>(buffer_.buf),
          .frames = static_cast<std::size_t>(buffer_.shape[0]),
          .channels = channels,
          .frame_stride = buffer_.strides[0],
          .column_stride = flat() ? buffer_.itemsize : buffer_.strides[1],
          .doubles = doubles_,
          .complex = complex};
}

Array empty_array(std::initializer_list<std::size_t> shape, bool doubles, bool complex) {
  const std::size_t* const sizes = shape.begin();
  return numpy.empty(shape.size() == 1 ? nb::cast(sizes[0]) : nb::make_tuple(sizes[0], sizes[1]),
                     numpy.types[complex ? 1 : 0][doubles ? 1 : 0]);
}

Array empty_like(const Buffer& in, const Samples& samples, std::size_t channels) {
  const std::size_t columns = samples.complex ? channels / 2 : channels;
  return in.flat() && columns == 1 ? empty_array({samples.frames}, samples.doubles, samples.complex)
                                   : empty_array({samples.frames, columns}, samples.doubles, samples.complex);
}

nb::object copy_of(nb::handle numbers) { return as_floating(numbers).attr("copy")(); }

Array to_array(std::span<const double> values) {
  Array array = empty_array({values.size()}, true);
  std::ranges::copy(values, Buffer::to_write(array).elements<double>().begin());
  return array;
}

Array to_array(std::span<const std::complex<double>> values) {
  return to_channels({reinterpret_cast<const double*>(values.data()), 2 * values.size()}, true);
}

Array to_matrix(std::span<const double> values, std::size_t columns) {
  return to_array(values).attr("reshape")(values.size() / columns, columns);
}

Array to_channels(std::span<const double> values, bool complex) {
  return to_array(values).attr("view")(numpy.types[complex ? 1 : 0][1]);
}

std::vector<double> to_vector(nb::handle numbers, const char* name) {
  const Buffer buffer = Buffer::to_read(numbers);
  if (!buffer.flat()) throw std::invalid_argument(std::string(name) + " must have one dimension");
  const Samples samples = buffer.samples(name, 1);
  std::vector<double> values(samples.frames);
  for (std::size_t t = 0; t < values.size(); ++t) values[t] = samples.at(t, 0);
  return values;
}

Array to_doubles(nb::handle numbers) {
  return as_floating(numbers).attr("astype")(numpy.types[0][1], "C", "safe");
}

}  // namespace gaussline::python
