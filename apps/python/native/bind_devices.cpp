#include <nanobind/stl/complex.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <functional>

#include "recipe.hpp"

namespace gaussline::python {
namespace {

using Numbers = std::vector<double>;

/// A static method that makes a device.
template <class... Arguments>
void bind_maker(nb::class_<MadeDevice>& type, const char* name, Device (*make)(Arguments...),
                const auto&... extras) {
  type.def_static(
      name,
      [name, make](const std::remove_cvref_t<Arguments>&... arguments) {
        return MadeDevice{make(arguments...), recipe_for(nb::type<MadeDevice>(), name, arguments...)};
      },
      extras...);
}

Device parse_text(std::string_view text) { return parse_device(text); }

Device make_curve(const std::function<double(double)>& g) { return Device::curve(g); }

Device make_on_taps(std::size_t taps, const std::function<double(Numbers)>& g) {
  return Device::on_taps(taps, [g](std::span<const double> x) { return g({x.begin(), x.end()}); });
}

Device make_volterra(const std::vector<std::pair<double, std::vector<std::size_t>>>& pairs) {
  std::vector<devices::VolterraTerm> terms;
  terms.reserve(pairs.size());
  for (const auto& [weight, delays] : pairs) terms.push_back({weight, delays});
  return devices::volterra(terms);
}

Device make_network(const std::vector<std::tuple<Numbers, double, double>>& triples, double output_bias) {
  std::vector<devices::HiddenUnit> units;
  units.reserve(triples.size());
  for (const auto& [weights, bias, output_weight] : triples) units.push_back({weights, bias, output_weight});
  return devices::network(units, output_bias);
}

Array run_device(const MadeDevice& self, const ArrayLike& x) {
  const Numbers in = to_vector(x, "x");
  Numbers out;
  {
    const nb::gil_scoped_release released;
    out = self.value.run(in);
  }
  return to_array(out);
}

}  // namespace

Device device_of(const DeviceOrText& device) {
  if (nb::isinstance<nb::str>(device)) return parse_device(nb::cast<std::string_view>(device));
  if (!nb::isinstance<MadeDevice>(device))
    throw nb::type_error("expected a Device, or text such as 'clip:0.5'");
  return nb::cast<const MadeDevice&>(device).value;
}

void bind_devices(nb::module_& module) {
  nb::class_<MadeDevice> type(module, "Device", "A nonlinear device to ask a SignalModel about.");
  bind_maker(type, "parse", parse_text, "text"_a, "From text such as 'clip:0.5' or 'fir:1,0.3|tanh'.");
  bind_maker(type, "curve", make_curve, "g"_a, "y = g(x). On an IQ signal, g acts on the envelope.");
  bind_maker(type, "on_taps", make_on_taps, "taps"_a, "g"_a,
             "y = g(x), where x[k] is the input k frames ago.");
  bind_maker(type, "on_envelope", Device::on_envelope, "g"_a, "y = g(|z|) z / |z|, for IQ signals.");
  bind_maker(type, "limiter", devices::limiter, "-1, 0 or 1.");
  bind_maker(type, "clipper", devices::clipper, "level"_a);
  bind_maker(type, "quantiser", devices::quantiser, "bits"_a, "full_scale"_a = 1.0);
  bind_maker(type, "full_wave_rectifier", devices::full_wave_rectifier);
  bind_maker(type, "half_wave_rectifier", devices::half_wave_rectifier);
  bind_maker(type, "soft_clipper", devices::soft_clipper, "level"_a = 1.0, "level tanh(x / level)");
  bind_maker(type, "polynomial", devices::polynomial, "coefficients"_a, "From the constant term up.");
  bind_maker(type, "table", devices::table, "inputs"_a, "outputs"_a, "Straight between the points.");
  bind_maker(type, "fir", devices::fir, "taps"_a, "The first tap weighs the newest sample.");
  bind_maker(type, "volterra", make_volterra, "terms"_a, "Each term is (weight, delays).");
  bind_maker(type, "network", make_network, "units"_a, "output_bias"_a = 0.0,
             "A time-delay network. Each tanh unit is (weights, bias, output_weight).");
  bind_maker(type, "rapp", devices::rapp, "saturation"_a = 1.0, "smoothness"_a = 2.0);
  bind_maker(type, "saleh", devices::saleh, "a"_a, "b"_a, "c"_a, "d"_a,
             "Amplitude a r / (1 + b r^2), phase c r^2 / (1 + d r^2). parse('saleh') is the usual tube.");
  bind_maker(type, "envelope_table", devices::envelope_table, "inputs"_a, "amplitudes"_a, "phases_deg"_a);
  type.def(
          "then",
          [](const MadeDevice& self, const DeviceOrText& next) {
            return MadeDevice{self.value.then(device_of(next)), recipe_for(nb::find(self), "then", next)};
          },
          "next"_a, "This device feeding another.")
      .def(
          "driven",
          [](const MadeDevice& self, double drive_db) {
            return MadeDevice{self.value.driven(drive_db), recipe_for(nb::find(self), "driven", drive_db)};
          },
          "drive_db"_a, "With this much more gain in front of it.")
      .def("run", run_device, "x"_a, "The outputs for which the real signal x holds every tap.")
      .def_prop_ro("taps", [](const MadeDevice& self) { return self.value.taps(); })
      .def_prop_ro("needs_iq", [](const MadeDevice& self) { return self.value.needs_iq(); })
      .def("__reduce__", [](const MadeDevice& self) { return Shown<"tuple[typing.Any, ...]">(self.recipe); });
}

}  // namespace gaussline::python
