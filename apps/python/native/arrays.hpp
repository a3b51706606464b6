// NumPy arrays in and out, through the buffer protocol, which costs less a call than DLPack does.
#pragma once

#include <nanobind/nanobind.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "samples.hpp"

namespace gaussline::python {

namespace nb = nanobind;

template <std::size_t Size>
struct TypeName {
  constexpr TypeName(const char (&name)[Size]) { std::copy_n(name, Size, text); }  // NOLINT(*-c-arrays)
  char text[Size];                                                                 // NOLINT(*-c-arrays)
};

/// Any object, which the signatures and the stubs show as this type.
template <TypeName Type>
struct Shown : nb::object {
  static constexpr auto Name = nb::detail::const_name(Type.text);  // NOLINT(*-naming): nanobind's
  static bool check_(nb::handle /*any*/) { return true; }          // NOLINT(*-naming)
  using nb::object::object;
  Shown(nb::object value) : nb::object(std::move(value)) {}
};

using ArrayLike = Shown<"numpy.typing.ArrayLike">;
using Array = Shown<"numpy.typing.NDArray[typing.Any]">;

/// Holds an array's memory in place while it lives. Make and destroy it with the GIL held.
class Buffer {
 public:
  /// Real or complex numbers. What is not already floats or doubles is converted, and masked entries become
  /// NaN. Throws TypeError.
  [[nodiscard]] static Buffer to_read(nb::handle numbers) { return {numbers, false}; }
  /// Throws TypeError or ValueError unless it is a writable array of floats or doubles.
  [[nodiscard]] static Buffer to_write(nb::handle array) { return {array, true}; }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&buffer_); }

  [[nodiscard]] nb::handle array() const noexcept { return buffer_.obj; }
  [[nodiscard]] bool complex() const noexcept { return complex_; }
  [[nodiscard]] bool flat() const noexcept { return buffer_.ndim == 1; }
  /// Throws unless it has a row a frame and this many real channels, complex or not as asked.
  [[nodiscard]] Samples samples(const char* name, std::size_t channels, bool complex = false) const;
  /// Of a new array.
  template <class T>
  [[nodiscard]] std::span<T> elements() const noexcept {
    return {static_cast<T*>(buffer_.buf), static_cast<std::size_t>(buffer_.len) / sizeof(T)};
  }

 private:
  Buffer(nb::handle numbers, bool writable);
  bool acquire(nb::handle array) noexcept;

  /// Not cleared, since that is a large part of a short call.
  Py_buffer buffer_;
  bool doubles_ = false;
  bool complex_ = false;
};

void import_numpy();

[[nodiscard]] Array empty_array(std::initializer_list<std::size_t> shape, bool doubles, bool complex = false);
/// For the output of `in`: the same type, and flat if that is.
[[nodiscard]] Array empty_like(const Buffer& in, const Samples& samples, std::size_t channels);
[[nodiscard]] nb::object copy_of(nb::handle numbers);

[[nodiscard]] Array to_array(std::span<const double> values);
[[nodiscard]] Array to_array(std::span<const std::complex<double>> values);
[[nodiscard]] Array to_matrix(std::span<const double> values, std::size_t columns);
/// A value a channel, where a complex signal's I and Q make one.
[[nodiscard]] Array to_channels(std::span<const double> values, bool complex);
/// Of a real array of one dimension.
[[nodiscard]] std::vector<double> to_vector(nb::handle numbers, const char* name);
/// A new array of doubles of the same shape, for a function to be applied to in place.
[[nodiscard]] Array to_doubles(nb::handle numbers);

/// Checks the arrays, makes `out` if there is none, and runs `job(in, out)` on their samples.
Array transform(nb::handle x, std::size_t inputs, const std::optional<Array>& out, std::size_t outputs,
                bool complex, auto job) {
  const Buffer input = Buffer::to_read(x);
  const Samples in = input.samples("x", inputs, complex);
  Array result = out ? *out : empty_like(input, in, outputs);
  const Buffer output = Buffer::to_write(result);
  const Samples to = output.samples("out", outputs, complex);
  if (to.frames != in.frames) throw std::invalid_argument("out must have as many frames as x");
  if (to.overtakes(in)) return transform(copy_of(x), inputs, result, outputs, complex, job);
  job(in, to);
  return result;
}

/// Applies a function to each element, without the GIL. A number gives a number.
Array map_elements(nb::handle numbers, auto function) {
  const Array result = to_doubles(numbers);
  {
    const Buffer buffer = Buffer::to_write(result);
    const nb::gil_scoped_release released;
    for (double& value : buffer.elements<double>()) value = function(value);
  }
  return nb::object(result[nb::tuple()]);
}

}  // namespace gaussline::python
