#include <cmath>

#include "binding.hpp"
#include "gaussline/classifier.hpp"
#include "gaussline/density.hpp"

namespace gaussline::python {
namespace {

constexpr Choice<Anomalies, 2> kAnomalyChoices{"anomalies", {"learn", "skip"}};
constexpr Choice<ClassDensity, 2> kClassDensities{"density", {"gaussianized", "product-kernel"}};

using SharedDensity = Shared<Density>;
using SharedClassifier = Shared<Classifier>;

Settings describe_density(const DensityConfig& config) {
  return settings("channels"_a = config.channels, "window_frames"_a = config.window_frames,
                  "taps"_a = config.taps, "tap_spacing_frames"_a = config.tap_spacing_frames,
                  "anomalies"_a = kAnomalyChoices.name(config.anomalies),
                  "shift_frames"_a = config.shift_frames, "time_ordered"_a = config.time_ordered,
                  "layers"_a = config.layers, "components"_a = config.components);
}

auto report_density(const DensityStatus& status, const DensityConfig& /*config*/) {
  return record<"DensityStatus">(to_record(status.counts), status.frozen, status.ready, status.anomalies,
                                 status.shifts, status.layers, status.components);
}

void make_density(SharedDensity* self, Count channels, std::optional<Count> window_frames, Count taps,
                  Count tap_spacing_frames, std::string_view anomalies, Count shift_frames, bool time_ordered,
                  Count layers, Count components, const Names& channel_names) {
  new (self)
      SharedDensity(DensityConfig{.channels = count_of("channels", channels),
                                  .window_frames = count_of("window_frames", window_frames.value_or(0)),
                                  .taps = count_of("taps", taps),
                                  .tap_spacing_frames = count_of("tap_spacing_frames", tap_spacing_frames),
                                  .anomalies = kAnomalyChoices.parse(anomalies),
                                  .shift_frames = count_of("shift_frames", shift_frames),
                                  .time_ordered = time_ordered,
                                  .layers = count_of("layers", layers),
                                  .components = count_of("components", components),
                                  .channel_names = channel_names});
}

void fit_density(SharedDensity& self, const ArrayLike& x) {
  self.read(x,
            [&](const Samples& table) { whole_view(table, [&](auto frames) { self.own().fit(frames); }); });
}

template <bool Forward>
Array map_density(SharedDensity& self, const ArrayLike& x, const std::optional<Array>& out) {
  return self.map(x, out, self.config.channels * self.config.taps,
                  [](const Density& stage, auto in, auto mapped) {
                    Forward ? stage.forward(in, mapped) : stage.inverse(in, mapped);
                  });
}

Array draw_frames(SharedDensity& self, Count frames, std::uint64_t seed) {
  const std::size_t width = self.config.channels * self.config.taps;
  Array result = empty_array({count_of("frames", frames), width}, true);
  const Buffer buffer = Buffer::to_write(result);
  const std::span<double> out = buffer.elements<double>();
  self.ask([&](const Density& stage) { stage.draw(interleaved(out, width), seed); });
  return result;
}

Array process_with_blame(SharedDensity& self, const ArrayLike& x, const std::optional<Array>& out) {
  const std::size_t channels = self.config.channels;
  return transform(x, channels, out, Density::kFirstBlame + channels, false,
                   [&](const Samples& in, const Samples& to) {
                     self.use([&](Stage& stage) { process_samples(stage, in, to); });
                   });
}

void bind_joint_density(nb::module_& module) {
  const DensityConfig usual;
  bind_stage<Density>(module, "Density",
                      "Gives each frame two columns: its log-density in nats, and its p-value.",
                      describe_density, report_density)
      .def("__init__", make_density, "channels"_a, nb::kw_only(), "window_frames"_a = nb::none(),
           "taps"_a = usual.taps, "tap_spacing_frames"_a = usual.tap_spacing_frames,
           "anomalies"_a = kAnomalyChoices.name(usual.anomalies), "shift_frames"_a = usual.shift_frames,
           "time_ordered"_a = usual.time_ordered, "layers"_a = usual.layers,
           "components"_a = usual.components, "channel_names"_a = nb::tuple())
      .def("process_with_blame", process_with_blame, "x"_a, "out"_a = nb::none(),
           "Like process, with a further column a channel: how many nats more surprising than usual it is.")
      .def("fit", fit_density, "x"_a, "Resets, learns from these frames all at once, and freezes.")
      .def("draw", draw_frames, "frames"_a, "seed"_a = 0,
           "Independent draws, with a column a channel and tap.")
      .def("forward", map_density<true>, "x"_a, "out"_a = nb::none(),
           "The map that takes the density to N(0, I).")
      .def("inverse", map_density<false>, "x"_a, "out"_a = nb::none(), "Undoes forward.");
  module.attr("MIN_DENSITY_FRAMES") = kMinDensityFrames;
}

Settings describe_classifier(const ClassifierConfig& config) {
  return settings("channels"_a = config.channels, "labels"_a = config.labels, "priors"_a = config.priors,
                  "density"_a = kClassDensities.name(config.density),
                  "estimator"_a = kEstimators.name(config.estimator),
                  "window_frames"_a = config.window_frames, "layers"_a = config.layers,
                  "components"_a = config.components);
}

auto report_classifier(const ClassifierStatus& status, const ClassifierConfig& /*config*/) {
  nb::list classes;
  for (const ClassStatus& each : status.classes)
    classes.append(record<"ClassStatus">(each.frames, each.prior));
  return record<"ClassifierStatus">(to_record(status.counts), status.frozen, status.ready,
                                    nb::tuple(classes));
}

void make_classifier(SharedClassifier* self, Count channels, const Names& labels,
                     const std::vector<double>& priors, std::string_view density, std::string_view estimator,
                     Count window_frames, Count layers, Count components, const Names& channel_names) {
  new (self) SharedClassifier(ClassifierConfig{.channels = count_of("channels", channels),
                                               .labels = labels,
                                               .priors = priors,
                                               .density = kClassDensities.parse(density),
                                               .estimator = kEstimators.parse(estimator),
                                               .window_frames = count_of("window_frames", window_frames),
                                               .layers = count_of("layers", layers),
                                               .components = count_of("components", components),
                                               .channel_names = channel_names});
}

void learn_class(SharedClassifier& self, const ArrayLike& x, const std::string& label) {
  self.read(x, [&](const Samples& in) {
    Classifier& stage = self.own();
    if (stage.frozen()) throw std::runtime_error("a frozen classifier cannot learn");
    // All at once, since the first call's frames settle the offsets.
    whole_view(in, [&](auto frames) { stage.learn(frames, stage.class_of(label)); });
  });
}

void fit_classes(SharedClassifier& self, const ArrayLike& x, const ArrayLike& classes) {
  std::vector<std::size_t> indices;
  for (const double index : to_vector(classes, "classes")) {
    const bool whole = index >= 0 && index < kMaxClasses && index == std::floor(index);
    indices.push_back(whole ? static_cast<std::size_t>(index) : kMaxClasses);  // which the core refuses
  }
  self.read(x, [&](const Samples& table) {
    whole_view(table, [&](auto frames) { self.own().fit(frames, indices); });
  });
}

void bind_classifier(nb::module_& module) {
  const ClassifierConfig usual;
  bind_stage<Classifier>(module, "Classifier", "Gives each frame a posterior for each label, in their order.",
                         describe_classifier, report_classifier)
      .def("__init__", make_classifier, "channels"_a, "labels"_a = nb::tuple(), nb::kw_only(),
           "priors"_a = nb::tuple(), "density"_a = kClassDensities.name(usual.density),
           "estimator"_a = kEstimators.name(usual.estimator), "window_frames"_a = usual.window_frames,
           "layers"_a = usual.layers, "components"_a = usual.components, "channel_names"_a = nb::tuple())
      .def("learn", learn_class, "x"_a, "label"_a,
           "Learns that these frames have this label, which may be new.")
      .def("fit", fit_classes, "x"_a, "classes"_a,
           "Resets, learns from these frames all at once, and freezes. Each class is an index into the "
           "labels.");
  module.attr("MIN_CLASS_FRAMES") = kMinClassFrames;
}

}  // namespace

void bind_density(nb::module_& module) {
  bind_joint_density(module);
  bind_classifier(module);
}

}  // namespace gaussline::python
