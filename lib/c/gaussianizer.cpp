#include <array>

#include "base/require.hpp"
#include "c/stage.hpp"

namespace gaussline::c {
namespace {

template <class Sample>
gaussline_result invert(const gaussline_stage* stage, const Sample* in, Sample* out, std::size_t channels,
                        std::size_t frames) noexcept {
  const gaussline_result block = check_block(stage, in, channels, out, channels, frames);
  if (block != GAUSSLINE_OK) return block;
  return guarded([&] {
    static_cast<void>(as<Gaussianizer>(stage).inverse(interleaved(in, frames, channels),
                                                      interleaved(out, frames, channels)));
  });
}

}  // namespace

extern "C" {

gaussline_result gaussline_gaussianizer_create(const gaussline_gaussianizer_config* config,
                                               gaussline_stage** stage) {
  return create(stage, [&] {
    GaussianizerConfig settings{.channels = given(config, "the config").channels,
                                .estimator = static_cast<Estimator>(config->estimator),
                                .channel_names = names_in(*config)};
    take_setting(settings.window_frames, config->window_frames);
    return Gaussianizer(settings);
  });
}

gaussline_result gaussline_gaussianizer_inverse(const gaussline_stage* stage, const float* in, float* out,
                                                size_t channels, size_t frames) {
  return invert(stage, in, out, channels, frames);
}

gaussline_result gaussline_gaussianizer_inverse_doubles(const gaussline_stage* stage, const double* in,
                                                        double* out, size_t channels, size_t frames) {
  return invert(stage, in, out, channels, frames);
}

gaussline_result gaussline_gaussianizer_marginal(const gaussline_stage* stage, size_t channel, int function,
                                                 const double* in, double* out, size_t count) {
  static constexpr std::array kFunctions{&Marginal::forward,     &Marginal::inverse, &Marginal::pdf,
                                         &Marginal::log_density, &Marginal::cdf,     &Marginal::quantile,
                                         &Marginal::score};
  return guarded([&] {
    const Gaussianizer& gaussianizer = as<Gaussianizer>(stage);
    require_within("the channel", channel, 0, gaussianizer.config().channels - 1);
    require(function >= 0 && function < std::ssize(kFunctions), "unknown function of a marginal");
    const Marginal& marginal = gaussianizer.marginal(channel);
    copy_out(array(in, count, "the input"), out, count,
             [&](double value) { return (marginal.*kFunctions[function])(value); });
  });
}

gaussline_result gaussline_gaussianizer_kernel_sizes(gaussline_stage* stage, double* sizes, size_t count) {
  return guarded([&] { copy_out(as<Gaussianizer>(stage).status().kernel_sizes, sizes, count); });
}
}
}  // namespace gaussline::c
