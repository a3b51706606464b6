// Holds the whitener's outputs down when a signal starts that its window has not heard. The matrix, fitted to
// the quiet, would blow that up without bound until the hop ends and the window takes it in.
//
// Only samples beyond 6 sigma count, and nothing happens until one output's have brought an eighth of the
// window's energy within a hop. Then the gain falls as their energy grows. A lone spike is limited, but
// leaves the gain as it was.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "dsp/input_screen.hpp"
#include "gaussline/frames.hpp"
#include "state/archive.hpp"

namespace gaussline {

class OnsetLimiter {
 public:
  OnsetLimiter(std::size_t outputs, std::size_t window_frames)
      : allowance_(std::max(static_cast<double>(window_frames) / 8, 2.0 * kHopFrames)), energies_(outputs) {}

  void reset() noexcept {
    std::ranges::fill(energies_, 0.0);
    limiting_ = false;
  }

  /// `y` is the result of a LinearMap.
  void apply(const OutputView& y) noexcept {
    const bool by_rows = y.frame_stride() == 1;
    const float* const first = y.channel(0);
    if (!limiting_ && !by_rows && y.frames() == 1 && !any_loud(first, y.channels())) return;
    for (std::size_t i = 0; i < energies_.size(); ++i) {
      float* const samples = y.channel(i);
      if (!limiting_ && by_rows && !any_loud(samples, y.frames())) continue;
      for (std::size_t t = 0; t < y.frames(); ++t) {
        float& sample = samples[t * y.frame_stride()];
        if (std::abs(sample) > kLoudSample || energies_[i] > allowance_) sample = limit(sample, energies_[i]);
      }
    }
  }

  /// Whether the hop has shown the matrix to be out of date.
  [[nodiscard]] bool swelled() const noexcept { return std::ranges::max(energies_) > kHopFrames; }

  void serialize(Archive& archive) { archive(energies_, limiting_); }

 private:
  static constexpr float kLoudSample = 6;
  /// The gain falls twice as fast at first, until it has taken off this much more.
  static constexpr double kLeastShare = 1.0 / 16;

  static bool any_loud(const float* samples, std::size_t count) noexcept {
    int loud = 0;  // no early way out, so that the compiler can vectorise it
    for (std::size_t t = 0; t < count; ++t) loud |= std::abs(samples[t]) > kLoudSample ? 1 : 0;
    return loud != 0;
  }

  float limit(double sample, double& energy) noexcept {
    const double share = std::min(1.0, allowance_ / (energy + sample * sample));
    energy += std::min(sample * sample, std::max(energy, allowance_ / 2));
    limiting_ = limiting_ || energy > allowance_;
    return static_cast<float>(sample * std::sqrt(share * std::max(share, kLeastShare)));
  }

  double allowance_;
  std::vector<double> energies_;
  bool limiting_ = false;
};

}  // namespace gaussline
