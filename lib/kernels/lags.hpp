// The types that the tapped delay line's kernels work on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gaussline {

using Quad = std::array<float, 4>;

// Moment cells lie as floats do, evenly within each octave below 1. On either side of the cell for zero
// comes one for all that is under the lowest octave. The last cell takes the missing samples.
inline constexpr int kCellBits = 5;
inline constexpr int kCellOctaves = 20;
inline constexpr int kZeroCell = 1 + (kCellOctaves << kCellBits);
inline constexpr int kMissingCell = 2 * kZeroCell + 1;
inline constexpr int kBitsBelowCell = 23 - kCellBits;
/// Subtracted from a float's leading bits, it gives the cell's distance from the cell for zero.
inline constexpr int kCellBias = ((127 - kCellOctaves) << kCellBits) - 2;

/// Sums of 1, d and d^2, where d is measured from the cell's edge nearer zero. In two halves, as a Tally is.
struct alignas(64) MomentCells {
  std::array<std::array<Quad, kMissingCell + 1>, 2> halves;
};

inline constexpr std::size_t kLagsAtOnce = 64;

inline constexpr std::size_t kKnots = 32;
inline constexpr std::size_t kTablePlane = kKnots * kKnots;
using Knots = std::array<float, kKnots>;

/// A sample's slot is the byte offset of its interval between knots in a row of PairCells.
inline constexpr std::uint16_t kMissingSlot = (kKnots - 1) * sizeof(Quad);
/// Five planes share the first-level cache, and thirteen such groups make lags 0 to 64.
inline constexpr std::size_t kPairLags = 5;
/// Odd, so that the crowded middles of the rows fall in different cache sets.
inline constexpr std::size_t kPairRow = kKnots + 1;

/// For each lag and pair of intervals, sums of 1, u, v and u v: the two samples' ways through them.
struct alignas(64) PairCells {
  std::array<std::array<Quad, kKnots * kPairRow>, kPairLags> planes;
};

struct Placed {
  const std::uint16_t* slots;
  const float* fractions;
  /// The two parts of a unit phasor, or null for a real signal.
  std::array<const float*, 2> phasor;
};

}  // namespace gaussline
