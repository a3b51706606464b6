#include <nanobind/stl/array.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>

#include <cmath>
#include <limits>

#include "gaussline/price.hpp"
#include "recipe.hpp"

namespace gaussline::python {
namespace {

constexpr Choice<PriceMethod, 2> kMethods{"method", {"auto", "theorem"}};
constexpr Choice<StandardMarginal, 3> kStandardMarginals{"marginal", {"gaussian", "laplace", "uniform"}};

using SharedAnalyser = Shared<PriceAnalyser>;
using InverseMap = std::function<double(double)>;

auto without_gil(auto job) {
  const nb::gil_scoped_release released;
  return job();
}

/// A device may hold a Python function, so it is made and destroyed with the GIL held.
auto with_device(const DeviceOrText& named, auto job) {
  const Device device = device_of(named);
  return without_gil([&] { return job(device); });
}

auto levels_record(const OutputLevels& levels) {
  return record<"OutputLevels">(levels.mean, levels.power, levels.gain, levels.phase_deg,
                                levels.distortion_power, levels.sdr_db);
}

auto sensitivity_record(const TapSensitivity& sensitivity) {
  return record<"TapSensitivity">(sensitivity.mean, sensitivity.power);
}

auto predict(const SignalModel& self, const DeviceOrText& device) {
  const Prediction found = with_device(device, [&](const Device& g) { return self.predict(g); });
  std::vector<std::complex<double>> iq(found.autocorrelation_imag.size());
  for (std::size_t k = 0; k < iq.size(); ++k)
    iq[k] = {found.autocorrelation[k], found.autocorrelation_imag[k]};
  return record<"Prediction">(
      levels_record(found.levels), self.is_iq() ? to_array(iq) : to_array(found.autocorrelation),
      Spectrum(found.spectrum), Spectrum(found.distortion_spectrum), to_array(found.sensitivity));
}

void bind_spectrum(nb::module_& module) {
  using Columns = std::pair<std::vector<double>, std::vector<double>>;
  nb::class_<Spectrum>(module, "Spectrum", "A power spectrum. Frequencies are in cycles a frame.")
      .def_prop_ro("frequencies", [](const Spectrum& self) { return to_array(self.frequencies); })
      .def_prop_ro("density", [](const Spectrum& self) { return to_array(self.density); })
      .def("power_between", &Spectrum::power_between, "low"_a, "high"_a)
      .def("occupied_bandwidth", &Spectrum::occupied_bandwidth, "share"_a = 0.99,
           "The width of the band about 0 that holds this share of the power.")
      .def(
          "adjacent_power",
          [](const Spectrum& self, double bandwidth, std::optional<double> spacing) {
            const AdjacentPower power = adjacent_power(
                self, spacing ? ChannelPlan{bandwidth, *spacing} : ChannelPlan::of_width(bandwidth));
            return std::pair(power.lower_db, power.upper_db);
          },
          "bandwidth"_a, "spacing"_a = nb::none(),
          "An IQ signal's power in the channels below and above its own, in dB relative to that.")
      .def("__getstate__", [](const Spectrum& self) { return Columns(self.frequencies, self.density); })
      .def("__setstate__", [](Spectrum& blank, const Columns& state) {
        if (state.first.size() != state.second.size()) throw StateError("the saved spectrum is damaged");
        new (&blank) Spectrum{state.first, state.second};
      });
}

void bind_model_questions(nb::class_<SignalModel>& type) {
  type.def(
          "levels",
          [](const SignalModel& self, const DeviceOrText& device) {
            return levels_record(with_device(device, [&](const Device& g) { return self.levels(g); }));
          },
          "device"_a, "The output's mean, power, gain and distortion.")
      .def("predict", predict, "device"_a, "The levels, and the output's autocorrelation and spectra.")
      .def(
          "drive_for_sdr",
          [](const SignalModel& self, const DeviceOrText& device, double sdr_db, double least_db,
             double most_db) {
            return with_device(
                device, [&](const Device& g) { return self.drive_for_sdr(g, sdr_db, least_db, most_db); });
          },
          "device"_a, "sdr_db"_a, "least_db"_a = -80.0, "most_db"_a = 40.0,
          "The greatest drive within the range at which the SDR is at least sdr_db, if there is one.")
      .def(
          "tap_sensitivity",
          [](const SignalModel& self, const DeviceOrText& device, std::size_t i, std::size_t j) {
            return sensitivity_record(
                with_device(device, [&](const Device& g) { return self.tap_sensitivity(g, i, j); }));
          },
          "device"_a, "i"_a, "j"_a, "Derivatives in the correlation of taps i and j alone.")
      .def(
          "lag_sensitivities",
          [](const SignalModel& self, const DeviceOrText& device) {
            nb::list lags;
            for (const auto& lag :
                 with_device(device, [&](const Device& g) { return self.lag_sensitivities(g); }))
              lags.append(sensitivity_record(lag));
            return Shown<"list[TapSensitivity]">(lags);
          },
          "device"_a, "Derivatives in rho at each lag from 1 to taps - 1.")
      .def(
          "input_correlation",
          [](const SignalModel& self, const DeviceOrText& device, const ArrayLike& output_correlation) {
            const std::vector<double> output = to_vector(output_correlation, "output_correlation");
            const InputCorrelation input =
                with_device(device, [&](const Device& g) { return self.input_correlation(g, output); });
            return record<"InputCorrelation">(to_array(input.rho), to_array(input.correlation));
          },
          "device"_a, "output_correlation"_a,
          "Van Vleck's correction: the input's correlations, given those of a monotone device's output.");
}

/// The core has no stored form for these, and since they do not change, a copy can be the thing itself.
template <class Value>
void bind_copying(nb::class_<Value>& type) {
  type.def("__copy__", [](const Value& self) { return self; })
      .def("__deepcopy__", [](const Value& self, nb::handle /*memo*/) { return self; });
}

void bind_signal_model(nb::module_& module) {
  nb::class_<SignalModel> type(module, "SignalModel", "Predicts what a device will do to one signal.");
  type.def_static(
          "copula",
          [](const InverseMap& map, const std::vector<double>& rho) { return SignalModel::copula(map, rho); },
          "inverse_map"_a, "rho"_a,
          "inverse_map(x), where x is standard normal with these correlations from lag 1.")
      .def_static(
          "iq_copula",
          [](const InverseMap& map, const std::vector<std::complex<double>>& rho) {
            return SignalModel::iq_copula(map, rho);
          },
          "inverse_map"_a, "rho"_a, "inverse_map(|w|) w / |w|, where w is standard complex normal.")
      .def_static(
          "standard",
          [](std::string_view marginal, const std::vector<double>& rho) {
            return SignalModel::standard(kStandardMarginals.parse(marginal), rho);
          },
          "marginal"_a, "rho"_a = nb::tuple(),
          "'gaussian', 'laplace' or 'uniform', with mean 0 and variance 1.")
      .def("gaussian", &SignalModel::gaussian, "A Gaussian signal with the same mean and autocorrelation.")
      .def("theorem", &SignalModel::theorem, "The same marginal and rho, without the lag table.")
      .def("spectrum", &SignalModel::spectrum)
      .def(
          "correlation", [](const SignalModel& self) { return to_array(self.correlation()); },
          "A real signal's own correlation coefficients, from lag 0.")
      .def_prop_ro("is_iq", &SignalModel::is_iq)
      .def_prop_ro("lags", &SignalModel::lags)
      .def_prop_ro("mean", &SignalModel::mean)
      .def_prop_ro("variance", &SignalModel::variance)
      .def_prop_ro("copula_misfit", &SignalModel::copula_misfit, "Below 0.1 the theorem can be trusted.")
      .def_prop_ro(
          "rho",
          [](const SignalModel& self) -> Array {
            const Array rho = to_array(self.rho());
            return self.is_iq() ? nb::object(rho) : rho.attr("real");
          },
          "The Gaussianized signal's correlations, from lag 0.");
  bind_model_questions(type);
  bind_copying(type);
}

void bind_snapshot(nb::module_& module) {
  nb::class_<PriceSnapshot> type(module, "PriceSnapshot", "An analyser's statistics at one moment.");
  type.def_prop_ro("frames", &PriceSnapshot::frames)
      .def_prop_ro("signals", &PriceSnapshot::signals)
      .def("ready", &PriceSnapshot::ready, "signal"_a = 0)
      .def("model", &PriceSnapshot::model, "signal"_a = 0, nb::call_guard<nb::gil_scoped_release>())
      .def(
          "predict_pair",
          [](const PriceSnapshot& self, std::size_t pair, const DeviceOrText& first,
             const DeviceOrText& second) {
            const Device other = device_of(second);
            const CrossPrediction found =
                with_device(first, [&](const Device& g) { return self.predict_pair(pair, g, other); });
            return record<"CrossPrediction">(to_array(found.rho), to_array(found.correlation),
                                             to_array(found.sensitivity));
          },
          "pair"_a, "first"_a, "second"_a, "For the channels of pairs[pair], each through its own device.");
  bind_copying(type);
}

/// The analyser takes no offset off, so it cannot follow a channel that varies too little for a float at its
/// level.
void require_floats_suffice(const Samples& block) {
  constexpr std::size_t kFewestFrames = 16;
  constexpr double kFewestFloatSteps = 64;
  for (std::size_t c = 0; c < block.channels && block.frames >= kFewestFrames; ++c) {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    bool suffice = false;
    for (std::size_t t = 0; t < block.frames && !suffice; ++t) {
      least = std::min(least, block.at(t, c));
      most = std::max(most, block.at(t, c));
      suffice = most - least > kFewestFloatSteps * std::numeric_limits<float>::epsilon() * std::abs(most);
    }
    require(suffice || !(least < most) || std::isinf(most),
            "the signal is too small beside its offset for 32-bit floats; take the offset off, and put it in "
            "the device");
  }
}

void analyse(Stage& stage, const Samples& in, const Samples& out) {
  const bool highpass = stage.filter() != nullptr && stage.filter()->config().highpass_hz != 0;
  if (in.doubles && stage.counts().frames == 0 && !highpass) require_floats_suffice(in);
  process_samples(stage, in, out);
}

void listen(SharedAnalyser& self, const ArrayLike& x) {
  self.read(x, [&](const Samples& in) { analyse(self.own(), in, {.frames = in.frames}); });
}

void bind_analyser(nb::module_& module) {
  using Pairs = std::vector<std::array<std::size_t, 2>>;
  const PriceConfig usual;
  bind_stage<PriceAnalyser>(
      module, "PriceAnalyser", "Follows the statistics from which any device's effect can be predicted.",
      [](const PriceConfig& config) {
        return settings("channels"_a = config.channels / (config.complex ? 2 : 1), "lags"_a = config.lags,
                        "window_frames"_a = config.window_frames, "method"_a = kMethods.name(config.method),
                        "complex"_a = config.complex, "tap_vectors"_a = config.tap_vectors,
                        "pairs"_a = config.pairs);
      },
      [](const PriceStatus& status, const PriceConfig& /*config*/) {
        return record<"PriceStatus">(to_record(status.counts), status.frozen);
      })
      .def(
          "__init__",
          [](SharedAnalyser* self, Count channels, Count lags, Count window_frames, std::string_view method,
             bool complex, Count tap_vectors, const Pairs& pairs, const Names& channel_names) {
            new (self) SharedAnalyser(
                PriceConfig{.channels = count_of("channels", channels, complex),
                            .lags = count_of("lags", lags),
                            .window_frames = count_of("window_frames", window_frames),
                            .method = kMethods.parse(method),
                            .complex = complex,
                            .tap_vectors = count_of("tap_vectors", tap_vectors),
                            .pairs = pairs,
                            .channel_names = names_to_store(channel_names, channels, complex)});
          },
          "channels"_a = usual.channels, nb::kw_only(), "lags"_a = usual.lags,
          "window_frames"_a = usual.window_frames, "method"_a = kMethods.name(usual.method),
          "complex"_a = false, "tap_vectors"_a = usual.tap_vectors, "pairs"_a = nb::tuple(),
          "channel_names"_a = nb::tuple())
      .def(
          "process",
          [](SharedAnalyser& self, const ArrayLike& x, const std::optional<Array>& out) {
            return self.run(x, out, analyse);
          },
          "x"_a, "out"_a = nb::none(), "Gives x back, with 0 for a missing sample. out may be x.")
      .def("listen", listen, "x"_a, "Like process, with no output.")
      .def(
          "snapshot", [](const SharedAnalyser& self) { return self.own().snapshot(); },
          nb::call_guard<nb::gil_scoped_release>(),
          "Up to the last hop that was taken in; after freeze, everything. It does not hold up process.");
  module.attr("WHOLE_STREAM") = kWholeStream;
}

}  // namespace

void bind_price(nb::module_& module) {
  bind_spectrum(module);
  bind_signal_model(module);
  bind_snapshot(module);
  bind_analyser(module);
}

}  // namespace gaussline::python
