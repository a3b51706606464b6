#include <algorithm>
#include <cmath>

#include "binding.hpp"
#include "gaussline/separator.hpp"
#include "gaussline/whitener.hpp"
#include "separation/curves/curve.hpp"

namespace gaussline::python {
namespace {

constexpr Choice<WhiteningForm, 2> kForms{"form", {"symmetric", "principal"}};
constexpr Choice<Model, 3> kModels{"model", {"linear", "homomorphic", "post-nonlinear"}};

using SharedSeparator = Shared<Separator>;

void bind_whitener(nb::module_& module) {
  using Self = Shared<Whitener>;
  const WhitenerConfig usual;
  bind_stage<Whitener>(
      module, "Whitener", "Gives a stream zero mean and identity covariance: y = W (x - mean).",
      [](const WhitenerConfig& config) {
        return settings("channels"_a = config.channels, "window_frames"_a = config.window_frames,
                        "form"_a = kForms.name(config.form));
      },
      [](const WhitenerStatus& status, const WhitenerConfig& /*config*/) {
        return record<"WhitenerStatus">(to_record(status.counts), status.frozen, status.rank);
      })
      .def(
          "__init__",
          [](Self* self, Count channels, std::optional<Count> window_frames, std::string_view form,
             const Names& channel_names) {
            new (self)
                Self(WhitenerConfig{.channels = count_of("channels", channels),
                                    .window_frames = count_of("window_frames", window_frames.value_or(0)),
                                    .form = kForms.parse(form),
                                    .channel_names = channel_names});
          },
          "channels"_a, nb::kw_only(), "window_frames"_a = nb::none(), "form"_a = kForms.name(usual.form),
          "channel_names"_a = nb::tuple())
      .def(
          "matrix",
          [](Self& self) {
            return to_matrix(self.ask([](auto& stage) { return stage.matrix(); }), self.config.channels);
          },
          "W, a row an output.")
      .def("mean", [](Self& self) { return to_array(self.ask([](auto& stage) { return stage.mean(); })); });
}

/// A source's offset and scale do not matter, so doubles can be brought within a float's reach.
std::vector<float> to_unit_floats(const std::vector<double>& values, bool centred) {
  const auto is_float = [](double value) { return static_cast<float>(value) == value; };
  if (std::ranges::all_of(values, is_float)) return {values.begin(), values.end()};
  const auto first = std::ranges::find_if(values, [](double value) { return std::isfinite(value); });
  const double offset = centred && first != values.end() ? *first : 0;
  double reach = 0;
  for (const double value : values)
    reach = std::isfinite(value) ? std::max(reach, std::abs(value - offset)) : reach;
  std::vector<float> floats(values.size());
  std::ranges::transform(values, floats.begin(), [&](double value) {
    return static_cast<float>((value - offset) / (reach > 0 ? reach : 1));
  });
  return floats;
}

Array knots_of(const SensorCurve& curve, const std::array<float, kCurveKnots>& knots, double offset) {
  std::vector<double> values(curve.knots);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = knots[k] + offset;
  return to_array(values);
}

void bind_separator_values(nb::module_& module) {
  nb::class_<SourceDistribution> source(module, "SourceDistribution",
                                        "The known shape of a source. Its offset and scale do not matter.");
  source
      .def_static(
          "from_sample",
          [](const ArrayLike& sample) {
            return SourceDistribution::from_sample(to_unit_floats(to_vector(sample, "sample"), true));
          },
          "sample"_a, "From at least 64 finite values that vary.")
      .def_static(
          "from_density",
          [](const ArrayLike& values, const ArrayLike& densities) {
            return SourceDistribution::from_density(to_unit_floats(to_vector(values, "values"), true),
                                                    to_unit_floats(to_vector(densities, "densities"), false));
          },
          "values"_a, "densities"_a, "From the density, in any scale, at two or more rising values.");
  bind_pickling<SourceDistribution>(
      source, "source", [](Archive& archive, SourceDistribution& value) { archive(value.counts); });

  nb::class_<SensorCurve> curve(module, "SensorCurve",
                                "The rising broken line that takes a reading back to the mixture behind it.");
  curve
      .def(
          "straighten",
          [](const SensorCurve& self, const ArrayLike& readings) {
            return map_elements(readings, [&](double reading) { return self.straighten(reading); });
          },
          "readings"_a)
      .def_prop_ro("readings",
                   [](const SensorCurve& self) { return knots_of(self, self.readings, self.offset); })
      .def_prop_ro("values", [](const SensorCurve& self) { return knots_of(self, self.values, 0); })
      .def_prop_ro("clipped_below", [](const SensorCurve& self) { return self.clipped_below; })
      .def_prop_ro("clipped_above", [](const SensorCurve& self) { return self.clipped_above; });
  bind_pickling<SensorCurve>(curve, "sensor curve",
                             [](Archive& archive, SensorCurve& value) { archive(value, value.offset); });
}

Settings describe_separator(const SeparatorConfig& config) {
  const std::size_t parts = config.complex ? 2 : 1;
  return settings("channels"_a = config.channels / parts, "rate_hz"_a = config.rate_hz,
                  "model"_a = kModels.name(config.model), "components"_a = config.components / parts,
                  "window_frames"_a = config.window_frames, "revisits"_a = config.revisits,
                  "learning_highpass_hz"_a = config.learning_highpass_hz, "complex"_a = config.complex,
                  "sources"_a = std::vector(config.sources));
}

auto report_separator(const SeparatorStatus& status, const SeparatorConfig& config) {
  const std::size_t parts = config.complex ? 2 : 1;
  nb::list outputs;
  for (std::size_t i = 0; i < status.outputs.size(); i += parts) {
    const OutputStatus& first = status.outputs[i];
    const OutputStatus& last = status.outputs[i + parts - 1];
    outputs.append(record<"OutputStatus">(
        first.active, first.silent, first.separated && last.separated,
        first.power_share + (config.complex ? last.power_share : 0), first.skew, first.excess_kurtosis,
        std::fmax(first.dependence, last.dependence), first.lost || last.lost));
  }
  return record<"SeparatorStatus">(to_record(status.counts), status.frozen, status.locked, status.separated,
                                   status.rank / parts, status.dependence, status.relocks,
                                   nb::tuple(outputs));
}

/// The core holds a + jb as the block [a -b; b a].
Array separator_matrix(const std::vector<double>& values, std::size_t columns, bool complex) {
  if (!complex) return to_matrix(values, columns);
  std::vector<std::complex<double>> elements;
  for (std::size_t row = 0; row < values.size(); row += 2 * columns) {
    for (std::size_t at = row; at < row + columns; at += 2)
      elements.emplace_back(values[at], values[at + columns]);
  }
  return to_array(elements).attr("reshape")(-1, columns / 2);
}

void make_separator(SharedSeparator* self, Count channels, double rate_hz, std::string_view model,
                    std::optional<Count> components, std::optional<Count> window_frames,
                    std::optional<Count> revisits, std::optional<double> learning_highpass_hz, bool complex,
                    const std::vector<SourceDistribution>& sources, const Names& channel_names) {
  SeparatorConfig config{.channels = count_of("channels", channels, complex),
                         .rate_hz = rate_hz,
                         .model = kModels.parse(model),
                         .components = count_of("components", components.value_or(0), complex),
                         .window_frames = count_of("window_frames", window_frames.value_or(0)),
                         .learning_highpass_hz = learning_highpass_hz,
                         .complex = complex,
                         .sources = sources,
                         .channel_names = names_to_store(channel_names, channels, complex)};
  if (revisits) config.revisits = count_of("revisits", *revisits);
  new (self) SharedSeparator(config);
}

void remove_outputs(SharedSeparator& self, const std::vector<Count>& outputs) {
  const std::vector<std::size_t> indices = outputs_to_remove(outputs, self.complex());
  self.change([&](Stage& /*stage*/) { self.own().remove(indices); });
}

void bind_separator(nb::module_& module) {
  using Self = SharedSeparator;
  const SeparatorConfig usual;
  bind_stage<Separator>(module, "Separator",
                        "Separates an instantaneous mixture in one causal pass: y = B (x - mean).",
                        describe_separator, report_separator)
      .def("__init__", make_separator, "channels"_a, "rate_hz"_a = usual.rate_hz, nb::kw_only(),
           "model"_a = kModels.name(usual.model), "components"_a = nb::none(), "window_frames"_a = nb::none(),
           "revisits"_a = nb::none(), "learning_highpass_hz"_a = nb::none(), "complex"_a = false,
           "sources"_a = nb::tuple(), "channel_names"_a = nb::tuple())
      .def("remove", remove_outputs, "outputs"_a,
           "Makes process give the input channels less these outputs, from the first lock or a freeze on.")
      .def(
          "stop_removing",
          [](Self& self) { self.change([&](Stage& /*stage*/) { self.own().stop_removing(); }); },
          "Makes process give the sources again.")
      .def(
          "unmixing",
          [](Self& self) {
            return separator_matrix(self.ask([](auto& stage) { return stage.unmixing(); }),
                                    self.config.channels, self.complex());
          },
          "B, components x channels. It acts on the channels after any Gaussianizers or curves.")
      .def(
          "mixing",
          [](Self& self) {
            return separator_matrix(self.ask([](auto& stage) { return stage.mixing(); }),
                                    self.config.components, self.complex());
          },
          "A, channels x components: x - mean = A y.")
      .def("mean",
           [](Self& self) {
             return to_channels(self.ask([](auto& stage) { return stage.mean(); }), self.complex());
           })
      .def(
          "curve",
          [](Self& self, Count channel) {
            const std::size_t c = count_of("channel", channel);
            return self.ask([c](auto& stage) { return stage.curve(c); });
          },
          "channel"_a, "A copy of a sensor's curve, in the post-nonlinear model.");
}

}  // namespace

std::vector<std::size_t> outputs_to_remove(const std::vector<Count>& outputs, bool complex) {
  std::vector<std::size_t> indices(outputs.size());
  std::ranges::transform(outputs, indices.begin(),
                         [&](Count output) { return count_of("an output to remove", output, complex); });
  return indices;
}

void bind_separation(nb::module_& module) {
  bind_whitener(module);
  bind_separator_values(module);
  bind_separator(module);
}

}  // namespace gaussline::python
