// The mean that the separator takes off its input: over the whole stream at first, then over a long memory,
// so that the outputs keep their low frequencies. A burst or a step in the offset would haunt so long a mean
// for minutes, so a burst counts for little and a step starts it again.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "dsp/input_screen.hpp"
#include "state/archive.hpp"

namespace gaussline {

class RunningMean {
 public:
  RunningMean(std::size_t channels, double memory_frames)
      : memory_frames_(memory_frames), means_(channels), histories_(channels) {}

  void reset() noexcept {
    std::ranges::fill(means_, 0.0);
    std::ranges::fill(histories_, History{});
  }

  void add(const InputScreen& screen, std::size_t frames) noexcept {
    if (frames == 0) return;
    // Channels that weighed a hop differently would leak a strong source's mean into a weak one's output.
    bool stepped = false;
    double trust = 1;
    for (std::size_t c = 0; c < means_.size(); ++c) {
      if (screen.channels()[c].range > 0) follow(screen.channels()[c], histories_[c], stepped, trust);
    }
    const double weight = static_cast<double>(frames) * trust * trust;
    for (std::size_t c = 0; c < means_.size(); ++c) {
      const InputScreen::Channel& hop = screen.channels()[c];
      double& held = histories_[c].frames;
      if (hop.range > 0) {
        held = std::min((stepped ? 0 : held) + weight, memory_frames_);
        means_[c] += (hop.level - means_[c]) * weight / held;
      } else if (held == 0) {
        // A gap or a stuck sensor says nothing about the signal's mean, unless that is all there has been.
        means_[c] = hop.level;
      }
    }
  }

  [[nodiscard]] const std::vector<double>& means() const noexcept { return means_; }

  void serialize(Archive& kept, Archive* scratch) {
    kept(means_);
    for (History& history : histories_) {
      kept(history.frames);
      if (scratch != nullptr) (*scratch)(history.range, history.level, history.leap);
    }
  }

 private:
  struct History {
    double frames = 0;
    /// The hops' usual range, and the level of the last hop that was no burst.
    double range = 0;
    double level = 0;
    /// The size of recent steps.
    double leap = 0;
  };

  // In usual ranges.
  static constexpr double kBurstRanges = 8;
  static constexpr double kStepRanges = 4;

  /// Sets `stepped` on a step, and lowers `least_trust` on a burst.
  static void follow(const InputScreen::Channel& hop, History& history, bool& stepped,
                     double& least_trust) noexcept {
    if (history.range == 0) history = {.frames = history.frames, .range = hop.range, .level = hop.level};
    const double leap = std::abs(hop.level - history.level);
    // A step like one seen lately is the signal's own, as in a square wave.
    const bool step =
        leap > kStepRanges * std::max({static_cast<double>(hop.range), history.range, history.leap});
    if (step || history.frames == 0) history = {.range = hop.range, .leap = history.frames > 0 ? leap : 0};
    history.leap *= 0.999;
    const double trust = std::min(1.0, kBurstRanges * history.range / hop.range);
    if (trust == 1) {
      if (history.leap > 0) history.leap = std::max(history.leap, leap);
      history.level = hop.level;
    }
    history.range = std::clamp<double>(hop.range, 0.99 * history.range, 1.2 * history.range);
    stepped = stepped || step;
    least_trust = std::min(least_trust, trust);
  }

  double memory_frames_;
  std::vector<double> means_;
  std::vector<History> histories_;
};

}  // namespace gaussline
