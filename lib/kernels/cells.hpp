// A rising piecewise-linear map whose cell can be read off a float's bits, with no search and no logarithm.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace gaussline {

/// With z = (x - centre) inverse_scale, each octave of 1 + |z| is cut into 2^kOctaveBits equal cells.
inline constexpr int kOctaveBits = 5;
inline constexpr std::int32_t kCellsASide = 13 << kOctaveBits;
/// The cell after the last takes the missing samples.
inline constexpr std::int32_t kGapCell = 2 * kCellsASide;
/// |z| is held to this, so that sums of squares stay finite.
inline constexpr float kFarthestZ = 1e9F;

/// y = intercept + slope z. `log_slope` is log dy/dx, or NaN for a missing sample.
struct alignas(16) Cell {
  float intercept = 0;
  float slope = 0;
  float log_slope = std::numeric_limits<float>::quiet_NaN();
};

/// A new one reads every sample as missing.
struct CellMap {
  float centre = 0;
  float inverse_scale = 1;
  /// The cells in use. These two go on for ever.
  std::int32_t lowest = kCellsASide;
  std::int32_t highest = kCellsASide;
  std::array<Cell, kGapCell + 1> cells{};
};

}  // namespace gaussline
