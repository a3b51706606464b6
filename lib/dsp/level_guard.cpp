#include "gaussline/level_guard.hpp"

#include <algorithm>
#include <cmath>

#include "base/require.hpp"
#include "kernels/flush_denormals.hpp"

namespace gaussline {
namespace {

/// A high-pass at 20 Hz, since what cannot be heard must not count as a loud input.
constexpr double kInputOffsetMemoryS = 0.008;
constexpr double kInputPeakMemoryS = 0.05;
constexpr double kOutputPowerMemoryS = 0.005;
constexpr double kGainRecoveryS = 0.05;

double step_of(double memory_s, double rate_hz) { return 1 / (1 + memory_s * rate_hz); }

}  // namespace

LevelLimits LevelLimits::for_gaussianizer(float level_db, float boost_db) noexcept {
  const auto amplitude = [](double db) { return static_cast<float>(std::pow(10.0, db / 20)); };
  const float gain = amplitude(level_db);
  // Gaussian noise passes six deviations about once in three hours.
  return {.gain = gain,
          .most_boost = amplitude(boost_db),
          .most_rms = 2 * gain,
          .most_peak = std::min(6 * gain, 0.9F)};
}

LevelGuard::LevelGuard(std::size_t input_channels, double rate_hz) : rate_hz_(rate_hz) {
  require_within("channels", input_channels, 1, kMaxChannels);
  require(rate_hz >= 1 && rate_hz <= 1e12, "the rate must be from 1 to 1e12 Hz");
  offsets_.resize(input_channels);
  reset();
}

void LevelGuard::reset() noexcept {
  std::ranges::fill(offsets_, std::numeric_limits<double>::quiet_NaN());
  input_peak_ = output_power_ = 0;
  gain_ = std::numeric_limits<float>::max();
}

void LevelGuard::follow(InputView input, std::size_t frame) noexcept {
  const double step = step_of(kInputOffsetMemoryS, rate_hz_);
  double energy = 0;
  for (std::size_t c = 0; c < offsets_.size(); ++c) {
    const double sample = input(frame, c);
    if (!std::isfinite(sample)) continue;
    if (std::isnan(offsets_[c])) offsets_[c] = sample;
    const double centred = sample - offsets_[c];
    offsets_[c] += step * centred;
    energy += centred * centred;
  }
  input_peak_ = std::max(std::sqrt(energy), input_peak_ * (1 - step_of(kInputPeakMemoryS, rate_hz_)));
}

bool LevelGuard::process(InputView input, OutputView output, const LevelLimits& limits) noexcept {
  if (!shapes_match(input, offsets_.size(), output, output.channels())) return false;
  const FlushDenormals flush;
  const double power_step = step_of(kOutputPowerMemoryS, rate_hz_);
  const double most_power = static_cast<double>(limits.most_rms) * limits.most_rms;
  const double climb = limits.gain * step_of(kGainRecoveryS, rate_hz_);
  for (std::size_t t = 0; t < input.frames(); ++t) {
    follow(input, t);
    double peak = 0;
    for (std::size_t c = 0; c < output.channels(); ++c) peak = std::max<double>(peak, std::abs(output(t, c)));

    output_power_ *= 1 - power_step;
    const double ceiling = std::min({std::max<double>(limits.most_boost * input_peak_, limits.harmless),
                                     std::sqrt(std::max(0.0, most_power - output_power_) / power_step),
                                     static_cast<double>(limits.most_peak)});
    gain_ = std::min<double>(gain_ + climb, limits.gain);
    if (gain_ * peak > ceiling) gain_ = ceiling / peak;
    output_power_ += power_step * (gain_ * peak) * (gain_ * peak);
    for (std::size_t c = 0; c < output.channels(); ++c)
      output(t, c) = static_cast<float>(gain_ * output(t, c));
  }
  return true;
}

}  // namespace gaussline
