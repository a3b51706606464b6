// What gaussline.estimators is built on. These values do not change, so threads can share them with no lock.
#include <algorithm>
#include <cmath>
#include <limits>

#include "binding.hpp"
#include "tables/column_map.hpp"
#include "tables/table_ica.hpp"

namespace gaussline::python {
namespace {

using tables::ColumnMap;
using tables::TableIca;

struct TableMap {
  std::vector<ColumnMap> columns;

  void serialize(Archive& archive) {
    std::size_t size = columns.size();
    archive.within(size, 0, std::numeric_limits<std::uint32_t>::max());
    archive.expect_bytes(size * 4 * sizeof(double));
    columns.resize(size);
    archive(columns);
  }
};

TableMap with_rows(TableMap map, const ArrayLike& sorted) {
  const Buffer buffer = Buffer::to_read(sorted);
  const Samples rows = buffer.samples("sorted", map.columns.size());
  const nb::gil_scoped_release released;
  std::vector<double> values;
  values.reserve(rows.frames);
  for (std::size_t c = 0; c < rows.channels; ++c) {
    values.clear();
    for (std::size_t t = 0; t < rows.frames; ++t) {
      if (const double value = rows.at(t, c); std::isfinite(value)) values.push_back(value);
    }
    map.columns[c].learn(values);
  }
  return map;
}

Array map_table(const TableMap& map, const ArrayLike& x) {
  const Buffer input = Buffer::to_read(x);
  const Samples in = input.samples("x", map.columns.size());
  Array result = empty_like(input, in, in.channels);
  const Buffer output = Buffer::to_write(result);
  const Samples out = output.samples("out", in.channels);
  const nb::gil_scoped_release released;
  for (std::size_t first = 0; first < in.frames; first += kChunkFrames) {
    const std::size_t count = std::min(kChunkFrames, in.frames - first);
    for (std::size_t c = 0; c < in.channels; ++c)
      map.columns[c].forward(in.slice(first, count), out.slice(first, count), c);
  }
  return result;
}

Array unmap_table(const TableMap& map, const ArrayLike& y) {
  Array result = to_doubles(y);
  const Buffer buffer = Buffer::to_write(result);
  const Samples rows = buffer.samples("y", map.columns.size());
  const nb::gil_scoped_release released;
  double* value = buffer.elements<double>().data();
  for (std::size_t t = 0; t < rows.frames; ++t) {
    for (const ColumnMap& column : map.columns) {
      *value = column.inverse(*value);
      ++value;
    }
  }
  return result;
}

void bind_table_map(nb::module_& module) {
  nb::class_<TableMap> type(module, "TableMap", "MarginalGaussianizer's maps. It does not change.");
  type.def(
          "__init__",
          [](TableMap* self, std::uint32_t columns) { new (self) TableMap{std::vector<ColumnMap>(columns)}; },
          "columns"_a)
      .def("with_rows", with_rows, "sorted"_a, "One that has also seen these, whose every column rises.")
      .def("forward", map_table, "x"_a)
      .def("inverse", unmap_table, "y"_a);
  bind_pickling(type, "table map");
}

void bind_table_ica(nb::module_& module) {
  nb::class_<TableIca> type(module, "TableIca", "ICA's fit. It does not change.");
  type.def(nb::init<std::size_t, std::size_t, std::uint64_t>(), "columns"_a, "components"_a, "seed"_a)
      .def(
          "with_rows",
          [](TableIca fit, const ArrayLike& x) {
            const Buffer buffer = Buffer::to_read(x);
            const Samples rows = buffer.samples("x", fit.columns());
            const nb::gil_scoped_release released;
            fit.learn(rows);
            return fit;
          },
          "x"_a, "One that has also seen these finite rows.")
      .def("rank", &TableIca::rank)
      .def("filters", [](const TableIca& self) { return to_matrix(self.filters(), self.columns()); })
      .def("patterns", [](const TableIca& self) { return to_matrix(self.patterns(), self.columns()); })
      .def("mean", [](const TableIca& self) { return to_array(self.mean()); });
  bind_pickling(type, "table ica");
}

}  // namespace

void bind_tables(nb::module_& module) {
  bind_table_map(module);
  bind_table_ica(module);
}

}  // namespace gaussline::python
