#include "binding.hpp"
#include "gaussline/gaussianizer.hpp"
#include "marginal/parzen.hpp"

namespace gaussline::python {
namespace {

struct ShiftedMarginal {
  Marginal marginal;
  double offset = 0;

  void serialize(Archive& archive) { archive(marginal, offset); }
};

void bind_marginal(nb::module_& module) {
  nb::class_<ShiftedMarginal> type(module, "Marginal", "One channel's distribution. It does not change.");
  using Function = double (Marginal::*)(double) const noexcept;
  const auto of_value = [&](const char* name, Function function, const char* doc) {
    type.def(
        name,
        [function](const ShiftedMarginal& self, const ArrayLike& x) {
          return map_elements(x,
                              [&](double value) { return (self.marginal.*function)(value - self.offset); });
        },
        "x"_a, doc);
  };
  const auto to_value = [&](const char* name, Function function, const char* argument, const char* doc) {
    type.def(
        name,
        [function](const ShiftedMarginal& self, const ArrayLike& y) {
          return map_elements(y,
                              [&](double value) { return (self.marginal.*function)(value) + self.offset; });
        },
        nb::arg(argument), doc);
  };
  of_value("forward", &Marginal::forward, "The Gaussianizing map.");
  of_value("pdf", &Marginal::pdf, "The density.");
  of_value("log_density", &Marginal::log_density, "In nats.");
  of_value("cdf", &Marginal::cdf, "The share of the distribution below x.");
  of_value("score", &Marginal::score, "-f'/f, where f is the density.");
  to_value("inverse", &Marginal::inverse, "y", "Undoes forward.");
  to_value("quantile", &Marginal::quantile, "probability", "Undoes cdf.");
  type.def_prop_ro(
      "ready", [](const ShiftedMarginal& self) { return self.marginal.ready(); },
      "False until the channel has been seen to vary.");
  bind_pickling(type, "marginal");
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
          [](Self* self, Count channels, Count window_frames, std::string_view estimator) {
            new (self) Self(GaussianizerConfig{.channels = count_of("channels", channels),
                                               .window_frames = count_of("window_frames", window_frames),
                                               .estimator = kEstimators.parse(estimator)});
          },
          "channels"_a = usual.channels, nb::kw_only(), "window_frames"_a = usual.window_frames,
          "estimator"_a = kEstimators.name(usual.estimator))
      .def(
          "inverse",
          [](Self& self, const ArrayLike& x, const std::optional<Array>& out) {
            return self.transform(x, self.config.channels, out, self.config.channels,
                                  [](auto& stream, const Samples& in, const Samples& to) {
                                    std::vector<float> buffer;
                                    in_chunks(in, {}, to, stream.offsets(), buffer,
                                              [&](InputView gaussian, OutputView values) {
                                                static_cast<void>(stream.stage.inverse(gaussian, values));
                                              });
                                  });
          },
          "x"_a, "out"_a = nb::none(), "Takes Gaussian values back to the input's units.")
      .def(
          "marginal",
          [](Self& self, Count channel) {
            const std::size_t c = count_of("channel", channel);
            if (c >= self.config.channels) throw std::out_of_range("there is no such channel");
            return self.use([c](auto& stream) {
              return ShiftedMarginal{stream.stage.marginal(c), stream.offsets()[c]};
            });
          },
          "channel"_a = 0, "A copy of a channel's current estimate.");
}

}  // namespace

void bind_marginals(nb::module_& module) {
  bind_marginal(module);
  bind_gaussianizer(module);
}

}  // namespace gaussline::python
