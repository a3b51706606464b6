// What gaussline.estimators is built on. Here they do not change, so threads can share them with no lock.
#include "binding.hpp"
#include "gaussline/tables.hpp"

namespace gaussline::python {
namespace {

template <class Fit>
Fit with_rows(Fit fit, const ArrayLike& x) {
  const Buffer buffer = Buffer::to_read(x);
  const Samples rows = buffer.samples("x", fit.columns());
  const nb::gil_scoped_release released;
  whole_view(rows, [&](auto view) { fit.learn(view); });
  return fit;
}

template <bool Forward>
Array map_table(const TableGaussianizer& map, const ArrayLike& x) {
  return transform(
      x, map.columns(), std::nullopt, map.columns(), false, [&](const Samples& in, const Samples& out) {
        const nb::gil_scoped_release released;
        map_views(in, out,
                  [&](auto from, auto to) { Forward ? map.forward(from, to) : map.inverse(from, to); });
      });
}

template <class Fit>
nb::class_<Fit> bind_fit(nb::module_& module, const char* name, const char* doc) {
  nb::class_<Fit> type(module, name, doc);
  type.def("with_rows", with_rows<Fit>, "x"_a, "One that has also seen these rows.")
      .def("__getstate__", [](const Fit& self) { return to_bytes(self.save()); })
      .def("__setstate__",
           [](Fit& blank, const nb::bytes& state) { new (&blank) Fit(Fit::load(bytes_of(state))); });
  return type;
}

}  // namespace

void bind_tables(nb::module_& module) {
  // Pickles hold these two names.
  bind_fit<TableGaussianizer>(module, "TableMap", "MarginalGaussianizer's maps. It does not change.")
      .def(nb::init<std::uint32_t>(), "columns"_a)
      .def("forward", map_table<true>, "x"_a)
      .def("inverse", map_table<false>, "y"_a);
  bind_fit<TableIca>(module, "TableIca", "ICA's fit. It does not change.")
      .def(
          "__init__",
          [](TableIca* self, std::size_t columns, std::size_t components, std::uint64_t seed) {
            new (self) TableIca({.columns = columns, .components = components, .seed = seed});
          },
          "columns"_a, "components"_a, "seed"_a)
      .def("rank", &TableIca::rank)
      .def("converged", &TableIca::converged)
      .def("iterations", &TableIca::iterations)
      .def("unmixing", [](const TableIca& self) { return to_matrix(self.unmixing(), self.columns()); })
      .def("mixing", [](const TableIca& self) { return to_matrix(self.mixing(), self.components()); })
      .def("mean", [](const TableIca& self) { return to_array(self.mean()); });
}

}  // namespace gaussline::python
