// Makes a stage's output safe to listen to. A Gaussianizer raises the faintest hiss to full level, and turns
// an onset into a square wave until it has caught up. A separator can amplify a source that it has not met.
//
// The output is the signal times one gain. That falls at once as far as a limit requires, and climbs back
// within 50 ms. While no limit is near, it is exactly `LevelLimits::gain`.
//
// Cost: O(channels) a frame, with no delay.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline {

/// All are amplitudes.
struct LevelLimits {
  /// N(0, 1) comes out at an rms of `level_db`, but never more than `boost_db` above the input.
  [[nodiscard]] static LevelLimits for_gaussianizer(float level_db = -24, float boost_db = 20) noexcept;
  /// Leaves the outputs alone unless one is over twice the whole input.
  [[nodiscard]] static LevelLimits for_separator() noexcept { return {.most_boost = 2, .harmless = 0.01F}; }

  float gain = 1;
  /// Over the input's peak of the last 50 ms or so, less its offset and across its channels.
  float most_boost = 1;
  /// A sample as small as this is never too large for the input.
  float harmless = 0;
  /// Over 5 ms.
  float most_rms = std::numeric_limits<float>::max();
  float most_peak = std::numeric_limits<float>::max();
};

/// Only the constructor allocates, and the bits are the same however the stream is cut.
class LevelGuard {
 public:
  /// Throws std::invalid_argument.
  LevelGuard(std::size_t input_channels, double rate_hz);

  /// Scales `output`, which a stage made of `input` and is finite. False, with nothing done, for a wrong
  /// shape.
  bool process(InputView input, OutputView output, const LevelLimits& limits) noexcept;
  void reset() noexcept;

 private:
  void follow(InputView input, std::size_t frame) noexcept;

  double rate_hz_;
  /// NaN until the channel's first sample.
  std::vector<double> offsets_;
  double input_peak_ = 0;
  double output_power_ = 0;
  double gain_ = 0;
};

}  // namespace gaussline
