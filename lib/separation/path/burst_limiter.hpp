// Keeps the outputs of a learning separator under twice the input's peak length across its channels. A matrix
// that was fitted before a source began can amplify it without bound. A true source is about as large as it
// is at the input, and passes untouched.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "base/matrix.hpp"
#include "dsp/input_screen.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

class BurstLimiter {
 public:
  void reset() noexcept { peak_ = 0; }

  /// For a warm start, from each channel's recent peak.
  void assume(const InputScreen& screen) noexcept {
    for (const InputScreen::Channel& channel : screen.channels()) peak_ = std::hypot(peak_, channel.peak);
  }

  /// Takes in the frames of a screened hop.
  void follow(const InputScreen& screen, std::size_t frames, std::span<const double> mean) noexcept {
    if (frames == 0) return;
    // In units of the largest channel's reach, so that the squares fit a float.
    double unit = 0;
    for (std::size_t c = 0; c < mean.size(); ++c) {
      const InputScreen::Channel& channel = screen.channels()[c];
      unit = std::max(unit, std::abs(channel.level - mean[c]) + channel.range);
    }
    if (!(unit * std::sqrt(mean.size()) > peak_)) return;
    const auto scale = static_cast<float>(std::min(1 / unit, 1e37));
    std::array<float, kHopFrames> squares{};
    for (std::size_t c = 0; c < mean.size(); ++c) {
      const float* const x = screen.samples()[c];
      const auto origin = static_cast<float>(mean[c]);
      for (std::size_t t = 0; t < frames; ++t)
        squares[t] += (x[t] - origin) * scale * ((x[t] - origin) * scale);
    }
    peak_ = std::max<double>(peak_, std::sqrt(std::ranges::max(squares)) / static_cast<double>(scale));
  }

  /// `y` is what a LinearMap made of `x`.
  void apply(Rows<const float> x, std::span<const double> mean, const OutputView& y) noexcept {
    if (within_ceiling(y)) return;
    for (std::size_t t = 0; t < y.frames(); ++t) {
      for (std::size_t i = 0; i < y.channels(); ++i) {
        if (std::abs(y(t, i)) <= ceiling()) continue;
        peak_ = std::max(peak_, length(x, t, mean));
        y(t, i) = std::clamp(y(t, i), -ceiling(), ceiling());
      }
    }
  }

  void serialize(Archive& archive) { archive.within(peak_, 0, std::numeric_limits<double>::max()); }

 private:
  /// Short of 2, since the mean that the length is taken from is not yet the true one.
  static constexpr double kHeadroom = 1.8;

  static double length(Rows<const float> x, std::size_t t, std::span<const double> mean) noexcept {
    double sum = 0;
    for (std::size_t c = 0; c < mean.size(); ++c)
      sum += std::isfinite(x[c][t]) ? std::pow(x[c][t] - mean[c], 2) : 0;
    return std::sqrt(sum);
  }

  [[nodiscard]] float ceiling() const noexcept {
    return static_cast<float>(std::min<double>(kHeadroom * peak_, std::numeric_limits<float>::max()));
  }

  [[nodiscard]] bool within_ceiling(const OutputView& y) const noexcept {
    if (y.frame_stride() != 1) return false;
    for (std::size_t i = 0; i < y.channels(); ++i) {
      const Deviations found = kernels().deviations(y.channel(i), 0, y.frames());
      if (std::max(found.most, -found.least) > ceiling()) return false;
    }
    return true;
  }

  double peak_ = 0;
};

}  // namespace gaussline
