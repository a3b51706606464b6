// The whitener and the separator.
#include "base/require.hpp"
#include "c/stage.hpp"

namespace gaussline::c {
namespace {

static_assert(GAUSSLINE_CURVE_KNOTS == kCurveKnots);

SourceDistribution distribution_of(const gaussline_source& source) {
  const auto values = array(source.values, source.count, "a source's array of values");
  return source.densities == nullptr
             ? SourceDistribution::from_sample(values)
             : SourceDistribution::from_density(values, {source.densities, source.count});
}

SeparatorConfig settings_of(const gaussline_separator_config& config) {
  SeparatorConfig settings{.channels = config.channels,
                           .rate_hz = config.rate_hz,
                           .model = static_cast<Model>(config.model),
                           .components = config.components,
                           .window_frames = config.window_frames,
                           .complex = config.iq,
                           .channel_names = names_in(config)};
  take_setting(settings.revisits, config.revisits);
  take_setting(settings.learning_highpass_hz, config.learning_highpass_hz);
  require_within("the number of sources", config.source_count, 0, kMaxMatrixChannels);
  for (const gaussline_source& source : array(config.sources, config.source_count, "the array of sources"))
    settings.sources.push_back(distribution_of(source));
  return settings;
}

gaussline_output_status output_status_of(const OutputStatus& output) {
  return {.active = output.active,
          .silent = output.silent,
          .separated = output.separated,
          .lost = output.lost,
          .power_share = output.power_share,
          .variance = output.variance,
          .skew = output.skew,
          .excess_kurtosis = output.excess_kurtosis,
          .dependence = output.dependence};
}

template <class Sample>
gaussline_result straighten(const gaussline_stage* stage, std::size_t channel, const Sample* in, Sample* out,
                            std::size_t count) noexcept {
  return guarded([&] {
    const SensorCurve& curve = as<Separator>(stage).curve(channel);
    copy_out(array(in, count, "the input"), out, count,
             [&](Sample reading) { return curve.straighten(reading); });
  });
}

}  // namespace

extern "C" {

gaussline_result gaussline_whitener_create(const gaussline_whitener_config* config, gaussline_stage** stage) {
  return create(stage, [&] {
    return Whitener({.channels = given(config, "the config").channels,
                     .window_frames = config->window_frames,
                     .form = static_cast<WhiteningForm>(config->form),
                     .channel_names = names_in(*config)});
  });
}

gaussline_result gaussline_whitener_rank(gaussline_stage* stage, size_t* rank) {
  return guarded([&] { given(rank, "the place for the rank") = as<Whitener>(stage).status().rank; });
}

gaussline_result gaussline_whitener_matrix(const gaussline_stage* stage, double* matrix, size_t count) {
  return guarded([&] { copy_out(as<Whitener>(stage).matrix(), matrix, count); });
}

gaussline_result gaussline_whitener_mean(const gaussline_stage* stage, double* mean, size_t count) {
  return guarded([&] { copy_out(as<Whitener>(stage).mean(), mean, count); });
}

gaussline_result gaussline_separator_create(const gaussline_separator_config* config,
                                            gaussline_stage** stage) {
  return create(stage, [&] { return Separator(settings_of(given(config, "the config"))); });
}

gaussline_result gaussline_separator_get_status(gaussline_stage* stage, gaussline_separator_status* status) {
  return guarded([&] {
    const SeparatorStatus& now = as<Separator>(stage).status();
    given(status, "the status") = {.components = now.outputs.size(),
                                   .locked = now.locked,
                                   .separated = now.separated,
                                   .rank = now.rank,
                                   .dependence = now.dependence,
                                   .relocks = now.relocks,
                                   .steady_frames = now.steady_frames};
  });
}

gaussline_result gaussline_separator_outputs(gaussline_stage* stage, gaussline_output_status* outputs,
                                             size_t count) {
  return guarded([&] { copy_out(as<Separator>(stage).status().outputs, outputs, count, output_status_of); });
}

gaussline_result gaussline_separator_remove(gaussline_stage* stage, const size_t* outputs, size_t count) {
  return guarded([&] { as<Separator>(stage).remove(array(outputs, count, "the array of outputs")); });
}

gaussline_result gaussline_separator_stop_removing(gaussline_stage* stage) {
  return guarded([&] { as<Separator>(stage).stop_removing(); });
}

gaussline_result gaussline_separator_unmixing(const gaussline_stage* stage, double* matrix, size_t count) {
  return guarded([&] { copy_out(as<Separator>(stage).unmixing(), matrix, count); });
}

gaussline_result gaussline_separator_mixing(const gaussline_stage* stage, double* matrix, size_t count) {
  return guarded([&] { copy_out(as<Separator>(stage).mixing(), matrix, count); });
}

gaussline_result gaussline_separator_mean(const gaussline_stage* stage, double* mean, size_t count) {
  return guarded([&] { copy_out(as<Separator>(stage).mean(), mean, count); });
}

gaussline_result gaussline_separator_curve(const gaussline_stage* stage, size_t channel,
                                           gaussline_curve* curve) {
  return guarded([&] {
    const SensorCurve& learned = as<Separator>(stage).curve(channel);
    given(curve, "the curve").knots = learned.knots;
    std::ranges::copy(learned.readings, curve->readings);
    std::ranges::copy(learned.values, curve->values);
    curve->clipped_below = learned.clipped_below;
    curve->clipped_above = learned.clipped_above;
    curve->offset = learned.offset;
  });
}

gaussline_result gaussline_separator_straighten(const gaussline_stage* stage, size_t channel, const float* in,
                                                float* out, size_t count) {
  return straighten(stage, channel, in, out, count);
}

gaussline_result gaussline_separator_straighten_doubles(const gaussline_stage* stage, size_t channel,
                                                        const double* in, double* out, size_t count) {
  return straighten(stage, channel, in, out, count);
}
}

}  // namespace gaussline::c
