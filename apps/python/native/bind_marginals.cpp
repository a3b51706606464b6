#include "binding.hpp"
#include "gaussline/gaussianizer.hpp"
#include "marginal/parzen.hpp"

namespace gaussline::python {
namespace {

void bind_marginal(nb::module_& module) {
  nb::class_<Marginal> type(module, "Marginal", "One channel's distribution. It does not change.");
  using Function = double (Marginal::*)(double) const noexcept;
  const auto bind = [&](const char* name, Function function, const char* argument, const char* doc) {
    type.def(
        name,
        [function](const Marginal& self, const ArrayLike& values) {
          return map_elements(values, [&](double value) { return (self.*function)(value); });
        },
        nb::arg(argument), doc);
  };
  bind("forward", &Marginal::forward, "x", "The Gaussianizing map.");
  bind("pdf", &Marginal::pdf, "x", "The density.");
  bind("log_density", &Marginal::log_density, "x", "In nats.");
  bind("cdf", &Marginal::cdf, "x", "The share of the distribution below x.");
  bind("score", &Marginal::score, "x", "-f'/f, where f is the density.");
  bind("inverse", &Marginal::inverse, "y", "Undoes forward.");
  bind("quantile", &Marginal::quantile, "probability", "Undoes cdf.");
  type.def_prop_ro("ready", &Marginal::ready, "False until the channel has been seen to vary.");
  bind_pickling<Marginal>(type, "marginal",
                          [](Archive& archive, Marginal& value) { archive(value, value.offset); });
}

void bind_gaussianizer(nb::module_& module) {
  using Self = Shared<Gaussianizer>;
  const GaussianizerConfig usual;
  bind_stage<Gaussianizer>(
      module, "Gaussianizer", "Makes each channel N(0, 1) as it streams.",
      [](const GaussianizerConfig& config) {
        return settings("channels"_a = config.channels, "window_frames"_a = config.window_frames,
                        "estimator"_a = kEstimators.name(config.estimator));
      },
      [](const GaussianizerStatus& status, const GaussianizerConfig& /*config*/) {
        return record<"GaussianizerStatus">(to_record(status.counts), status.frozen,
                                            to_array(status.kernel_sizes));
      })
      .def(
          "__init__",
          [](Self* self, Count channels, Count window_frames, std::string_view estimator,
             const Names& channel_names) {
            new (self) Self(GaussianizerConfig{.channels = count_of("channels", channels),
                                               .window_frames = count_of("window_frames", window_frames),
                                               .estimator = kEstimators.parse(estimator),
                                               .channel_names = channel_names});
          },
          "channels"_a = usual.channels, nb::kw_only(), "window_frames"_a = usual.window_frames,
          "estimator"_a = kEstimators.name(usual.estimator), "channel_names"_a = nb::tuple())
      .def(
          "inverse",
          [](Self& self, const ArrayLike& x, const std::optional<Array>& out) {
            return self.map(x, out, self.config.channels,
                            [](const Gaussianizer& stage, auto gaussian, auto values) {
                              static_cast<void>(stage.inverse(gaussian, values));
                            });
          },
          "x"_a, "out"_a = nb::none(), "Takes Gaussian values back to the input's units.")
      .def(
          "marginal",
          [](Self& self, Count channel) {
            const std::size_t c = count_of("channel", channel);
            if (c >= self.config.channels) throw std::out_of_range("there is no such channel");
            return self.ask([c](const Gaussianizer& stage) { return stage.marginal(c); });
          },
          "channel"_a = 0, "A copy of a channel's current estimate.");
}

}  // namespace

void bind_marginals(nb::module_& module) {
  bind_marginal(module);
  bind_gaussianizer(module);
}

}  // namespace gaussline::python
