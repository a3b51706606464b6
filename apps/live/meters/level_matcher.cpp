#include <algorithm>
#include <cmath>

#include "live/meters/monitors.hpp"

namespace gaussline {
namespace {

constexpr double kLoudestRms = 0.2;
constexpr double kLoudestPeak = 0.9;
constexpr double kOffsetMemoryS = 0.05;
/// Long enough that the pauses in a source are not filled with its noise.
constexpr double kLevelMemoryS = 3;
constexpr double kLimiterReleaseS = 0.1;

}  // namespace

LevelMatcher::LevelMatcher(std::size_t reference_channels, double rate_hz)
    : rate_hz_(rate_hz), means_(reference_channels + 1) {}

void LevelMatcher::process(InputView reference, InputView in, OutputView out) noexcept {
  const auto step_for = [this](double memory_s) { return 1 / std::min(frames_, 1 + memory_s * rate_hz_); };
  for (std::size_t frame = 0; frame < in.frames(); ++frame) {
    ++frames_;
    const auto centred = [step = step_for(kOffsetMemoryS)](double sample, double& mean) {
      if (!std::isfinite(sample)) return 0.0;
      mean += step * (sample - mean);
      return sample - mean;
    };
    const double step = step_for(kLevelMemoryS);
    double energy = 0;
    reference_peak_ *= 1 - step;
    for (std::size_t channel = 0; channel < reference.channels(); ++channel) {
      const double sample = centred(reference(frame, channel), means_[channel]);
      energy += sample * sample;
      reference_peak_ = std::max(reference_peak_, std::abs(sample));
    }
    reference_power_ += step * (energy / static_cast<double>(reference.channels()) - reference_power_);
    const double sample = centred(in(frame, 0), means_.back());
    power_ += step * (sample * sample - power_);

    const double wanted_power = std::min(reference_power_, kLoudestRms * kLoudestRms);
    const double matched = power_ > 0 ? sample / std::sqrt(power_) * std::sqrt(wanted_power) : 0;
    const double ceiling = std::min(reference_peak_, kLoudestPeak);
    limiter_gain_ += step_for(kLimiterReleaseS) * (1 - limiter_gain_);
    if (limiter_gain_ * std::abs(matched) > ceiling) limiter_gain_ = ceiling / std::abs(matched);
    out(frame, 0) = static_cast<float>(limiter_gain_ * matched);
  }
}

// With no frames counted, the next step is whole and replaces every average.
void LevelMatcher::reset() noexcept { frames_ = 0; }

}  // namespace gaussline
