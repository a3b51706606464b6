// What the post-nonlinear model has learned of one sensor: the rising broken line that takes a reading back
// to the linear mixture behind it. Blind separation leaves the offset and the gain open, so the values have
// about zero mean and unit variance.
#pragma once

#include <array>
#include <cstddef>

namespace gaussline {

inline constexpr std::size_t kCurveKnots = 25;

/// A plain value: copying it does not allocate.
struct SensorCurve {
  /// Past its ends the line goes on straight, or keeps flattening if it was. A missing reading stays so.
  [[nodiscard]] float straighten(double true_reading) const noexcept;

  /// How many knots are in use. Under 2, the channel has not been seen to vary, and every reading gives 0.
  std::size_t knots = 0;
  /// Both rise. Plot `readings` against `values` to see the sensor's own curve.
  std::array<float, kCurveKnots> readings{};
  std::array<float, kCurveKnots> values{};
  /// Not 0 if the sensor clips at its first or last knot: a reading there stands for a value this much
  /// further out, on average.
  float clipped_below = 0;
  float clipped_above = 0;
  /// What the stage takes off the channel. Add it to `readings` for their true values.
  double offset = 0;
};

}  // namespace gaussline
