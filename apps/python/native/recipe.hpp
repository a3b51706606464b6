// Pickling for values that hold functions: each remembers the call that made it.
#pragma once

#include <utility>

#include "binding.hpp"
#include "gaussline/devices.hpp"

namespace gaussline::python {

template <class Value>
struct Made {
  Value value;
  /// What `__reduce__` gives: a callable and its arguments.
  nb::tuple recipe;
};

/// The recipe for `owner.method(arguments...)`.
nb::tuple recipe_for(nb::handle owner, const char* method, const auto&... arguments) {
  return nb::make_tuple(nb::module_::import_("operator").attr("methodcaller")(method, arguments...),
                        nb::make_tuple(owner));
}

using MadeDevice = Made<Device>;
using DeviceOrText = Shown<"Device | str">;

Device device_of(const DeviceOrText& device);

}  // namespace gaussline::python
