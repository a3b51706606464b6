// The recent frames that the separator learns from, high-passed so that baseline wander does not spoil it.
//
// The high-pass subtracts a baseline that follows the input's level and slope, which is a second-order
// filter. The baseline is corrected once a run of frames, so at audio rates it costs one subtraction a
// sample.
//
// Any causal filter also shifts the phases above its corner, which blurs peaky sources. So the corner comes
// down, as far as a twentieth, while no channel wanders.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "dsp/input_screen.hpp"
#include "state/archive.hpp"

namespace gaussline {

class LearningWindow {
 public:
  /// `cutoff` is in cycles a frame.
  LearningWindow(std::size_t channels, std::size_t hops, double cutoff);

  void reset() noexcept;

  /// Takes one in `stride` of a screened hop's frames, unless no channel moved in it.
  void append(const InputScreen& screen, std::size_t frames, std::size_t stride) noexcept;

  void drop_unfinished_hop() noexcept { frames_ -= frames_ % kHopFrames; }

  [[nodiscard]] std::uint64_t frames() const noexcept { return frames_; }
  /// Whole hops so far. The last `capacity()` of them are held.
  [[nodiscard]] std::uint64_t hops() const noexcept { return frames_ / kHopFrames; }
  [[nodiscard]] std::size_t capacity() const noexcept { return ring_.columns() / kHopFrames - 1; }
  [[nodiscard]] std::uint64_t oldest_hop() const noexcept {
    return hops() - std::min<std::uint64_t>(hops(), capacity());
  }
  [[nodiscard]] Rows<const float> hop(std::uint64_t index) const noexcept {
    return ring_.from(0, index * kHopFrames % ring_.columns());
  }
  /// `count` frames from the stream's frame `first`, to these columns of `to`.
  void copy(std::uint64_t first, std::size_t count, Rows<float> to) const noexcept;

  void serialize(Archive& kept, Archive* scratch);

 private:
  struct Baseline {
    double level = 0;
    double slope = 0;
    /// Frames since it was seated on the signal.
    double age = 0;
    /// The size of the last jump, fading.
    double leap = 0;
    /// The hops' levels, smoothed a little and a lot; the power of the difference; and that of the output.
    double recent_level = 0;
    double usual_level = 0;
    double wander_power = 0;
    double output_power = 0;
  };

  static bool has_jumped(Baseline& baseline, const InputScreen::Channel& channel) noexcept;
  void measure_wander(const InputScreen& screen) noexcept;

  void subtract(Baseline& baseline, const float* x, float* y, std::size_t frames) const noexcept;

  /// In radians a frame.
  double highest_corner_;
  double corner_;
  std::size_t run_frames_;
  std::vector<Baseline> baselines_;
  Matrix<float> ring_;
  std::uint64_t frames_ = 0;
  /// Those passed over included.
  std::uint64_t stream_frames_ = 0;
};

}  // namespace gaussline
