#include "binding.hpp"

NB_MODULE(_core, module) {  // NOLINT: the macro's own names and copies
  using namespace gaussline::python;
  // A device that holds a module's function is in a cycle that lasts until the process ends.
  nb::set_leak_warnings(false);
  import_numpy();
  module.attr("__version__") = GAUSSLINE_PYTHON_VERSION;
  const nb::exception<gaussline::StateError> state_error(module, "StateError", PyExc_ValueError);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const nb::cast_error&) {
      PyErr_SetString(PyExc_TypeError, "a device's or a map's function must return a number");
    }
  });
  bind_stage_base(module);
  bind_marginals(module);
  bind_separation(module);
  bind_recording(module);
  bind_devices(module);
  bind_price(module);
  bind_density(module);
  bind_tables(module);
}
