// The joint density and the classifier.
#include "base/require.hpp"
#include "c/stage.hpp"

namespace gaussline::c {
namespace {

std::size_t columns_of(const Density& density) { return density.config().channels * density.config().taps; }

template <class Sample>
gaussline_result map_frames(const gaussline_stage* stage,
                            void (Density::*map)(FrameView<const Sample>, FrameView<Sample>) const,
                            const Sample* in, Sample* out, std::size_t columns, std::size_t frames) noexcept {
  return guarded([&] {
    const Density& density = as<Density>(stage);
    (density.*map)(block_of(in, columns, frames, columns_of(density)),
                   block_of(out, columns, frames, columns_of(density)));
  });
}

gaussline_result draw_frames(const gaussline_stage* stage, std::uint64_t seed, auto* out, std::size_t columns,
                             std::size_t frames) noexcept {
  return guarded([&] {
    const Density& density = as<Density>(stage);
    density.draw(block_of(out, columns, frames, columns_of(density)), seed);
  });
}

gaussline_result fit_density(gaussline_stage* stage, const auto* in, std::size_t channels,
                             std::size_t frames) noexcept {
  return guarded([&] {
    auto& density = as<Density>(stage);
    density.fit(block_of(in, channels, frames, density.input_channels()));
  });
}

gaussline_result learn_class(gaussline_stage* stage, std::size_t class_index, const auto* in,
                             std::size_t channels, std::size_t frames) noexcept {
  return guarded([&] {
    auto& classifier = as<Classifier>(stage);
    require(classifier.learn(block_of(in, channels, frames, classifier.input_channels()), class_index),
            "there is no such class, or the classifier is frozen");
  });
}

gaussline_result fit_classes(gaussline_stage* stage, const std::size_t* classes, const auto* in,
                             std::size_t channels, std::size_t frames) noexcept {
  return guarded([&] {
    auto& classifier = as<Classifier>(stage);
    classifier.fit(block_of(in, channels, frames, classifier.input_channels()),
                   array(classes, frames, "the array of classes"));
  });
}

DensityConfig settings_of(const gaussline_density_config& config) {
  DensityConfig settings{.channels = config.channels,
                         .window_frames = config.window_frames,
                         .anomalies = static_cast<Anomalies>(config.anomalies),
                         .time_ordered = !config.unordered,
                         .layers = config.layers,
                         .components = config.components,
                         .channel_names = names_in(config)};
  take_setting(settings.taps, config.taps);
  take_setting(settings.tap_spacing_frames, config.tap_spacing_frames);
  take_setting(settings.shift_frames, config.shift_frames);
  return settings;
}

ClassifierConfig settings_of(const gaussline_classifier_config& config) {
  ClassifierConfig settings{.channels = config.channels,
                            .density = static_cast<ClassDensity>(config.density),
                            .estimator = static_cast<Estimator>(config.estimator),
                            .layers = config.layers,
                            .components = config.components,
                            .channel_names = names_in(config)};
  take_setting(settings.window_frames, config.window_frames);
  require_within("classes", config.classes, 0, kMaxClasses);
  settings.labels = texts_of(config.labels, config.classes, "label");
  if (config.priors != nullptr) settings.priors.assign(config.priors, config.priors + config.classes);
  return settings;
}

}  // namespace

extern "C" {

gaussline_result gaussline_density_create(const gaussline_density_config* config, gaussline_stage** stage) {
  return create(stage, [&] { return Density(settings_of(given(config, "the config"))); });
}

gaussline_result gaussline_density_get_status(gaussline_stage* stage, gaussline_density_status* status) {
  return guarded([&] {
    const DensityStatus& now = as<Density>(stage).status();
    given(status, "the status") = {.ready = now.ready,
                                   .anomalies = now.anomalies,
                                   .shifts = now.shifts,
                                   .layers = now.layers,
                                   .components = now.components};
  });
}

gaussline_result gaussline_density_fit(gaussline_stage* stage, const float* in, size_t channels,
                                       size_t frames) {
  return fit_density(stage, in, channels, frames);
}

gaussline_result gaussline_density_fit_doubles(gaussline_stage* stage, const double* in, size_t channels,
                                               size_t frames) {
  return fit_density(stage, in, channels, frames);
}

gaussline_result gaussline_density_draw(const gaussline_stage* stage, uint64_t seed, float* out,
                                        size_t columns, size_t frames) {
  return draw_frames(stage, seed, out, columns, frames);
}

gaussline_result gaussline_density_draw_doubles(const gaussline_stage* stage, uint64_t seed, double* out,
                                                size_t columns, size_t frames) {
  return draw_frames(stage, seed, out, columns, frames);
}

gaussline_result gaussline_density_forward(const gaussline_stage* stage, const float* in, float* out,
                                           size_t columns, size_t frames) {
  return map_frames(stage, &Density::forward, in, out, columns, frames);
}

gaussline_result gaussline_density_forward_doubles(const gaussline_stage* stage, const double* in,
                                                   double* out, size_t columns, size_t frames) {
  return map_frames(stage, &Density::forward, in, out, columns, frames);
}

gaussline_result gaussline_density_inverse(const gaussline_stage* stage, const float* in, float* out,
                                           size_t columns, size_t frames) {
  return map_frames(stage, &Density::inverse, in, out, columns, frames);
}

gaussline_result gaussline_density_inverse_doubles(const gaussline_stage* stage, const double* in,
                                                   double* out, size_t columns, size_t frames) {
  return map_frames(stage, &Density::inverse, in, out, columns, frames);
}

gaussline_result gaussline_classifier_create(const gaussline_classifier_config* config,
                                             gaussline_stage** stage) {
  return create(stage, [&] { return Classifier(settings_of(given(config, "the config"))); });
}

gaussline_result gaussline_classifier_classes(gaussline_stage* stage, gaussline_class_status* classes,
                                              size_t count) {
  return guarded([&] {
    auto& classifier = as<Classifier>(stage);
    copy_out(classifier.status().classes, classes, count, [](const ClassStatus& status) {
      return gaussline_class_status{nullptr, status.frames, status.prior};
    });
    for (std::size_t i = 0; i < count; ++i) classes[i].label = classifier.config().labels[i].c_str();
  });
}

gaussline_result gaussline_classifier_class_of(gaussline_stage* stage, const char* label, size_t* index) {
  return guarded([&] {
    std::size_t& place = given(index, "the place for the index");
    place = as<Classifier>(stage).class_of(&given(label, "the label"));
  });
}

gaussline_result gaussline_classifier_learn(gaussline_stage* stage, size_t class_index, const float* in,
                                            size_t channels, size_t frames) {
  return learn_class(stage, class_index, in, channels, frames);
}

gaussline_result gaussline_classifier_learn_doubles(gaussline_stage* stage, size_t class_index,
                                                    const double* in, size_t channels, size_t frames) {
  return learn_class(stage, class_index, in, channels, frames);
}

gaussline_result gaussline_classifier_fit(gaussline_stage* stage, const size_t* classes, const float* in,
                                          size_t channels, size_t frames) {
  return fit_classes(stage, classes, in, channels, frames);
}

gaussline_result gaussline_classifier_fit_doubles(gaussline_stage* stage, const size_t* classes,
                                                  const double* in, size_t channels, size_t frames) {
  return fit_classes(stage, classes, in, channels, frames);
}
}

}  // namespace gaussline::c
