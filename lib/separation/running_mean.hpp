// The mean that the separator takes off its input: over the whole stream at first, then over a long memory,
// so that the outputs keep their low frequencies.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "base/archive.hpp"
#include "separation/input_screen.hpp"

namespace gaussline {

class RunningMean {
 public:
  RunningMean(std::size_t channels, double memory_frames)
      : memory_frames_(memory_frames), means_(channels), frames_(channels), peaks_(channels) {}

  void reset() noexcept {
    for (auto* values : {&means_, &frames_, &peaks_}) std::ranges::fill(*values, 0.0);
  }

  void add(const InputScreen& screen, std::size_t frames) noexcept {
    if (frames == 0) return;
    const auto count = static_cast<double>(frames);
    for (std::size_t c = 0; c < means_.size(); ++c) {
      const InputScreen::Channel& channel = screen.channels()[c];
      if (channel.range == 0) {
        // A gap or a stuck sensor says nothing about the signal's mean, unless that is all there has been.
        if (frames_[c] == 0) means_[c] = channel.level;
        continue;
      }
      const double error = channel.level - means_[c];
      // So large an offset would cost the outputs their precision for minutes.
      if (std::abs(error) > kRestartPeaks * channel.peak) frames_[c] = 0;
      // A hop far louder than those before it says that much less about the mean.
      peaks_[c] = frames_[c] == 0 ? channel.peak : std::min<double>(channel.peak, kPeakRise * peaks_[c]);
      const double trust = std::min(1.0, 2 * peaks_[c] / channel.peak);
      const double weight = count * trust * trust;
      frames_[c] = std::min(frames_[c] + weight, memory_frames_);
      means_[c] += error * weight / frames_[c];
    }
  }

  [[nodiscard]] const std::vector<double>& means() const noexcept { return means_; }

  void serialize(Archive& archive) { archive(means_, frames_, peaks_); }

 private:
  static constexpr double kRestartPeaks = 256;
  static constexpr double kPeakRise = 1.2;

  double memory_frames_;
  std::vector<double> means_;
  std::vector<double> frames_;
  std::vector<double> peaks_;
};

}  // namespace gaussline
