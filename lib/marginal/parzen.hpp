// The pieces of a binned Parzen estimate that every user of one shares. `kernels().smooth` does the sum.
#pragma once

#include <cstddef>

#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Spread over the grid so that no bin has zero density: one sample in all.
inline constexpr float kDensityFloor = 1.0F / kBins;

/// The warped value that lies at a position, and the input that does.
double warped_at(const Grid& grid, double position) noexcept;
double value_at(const Grid& grid, double position) noexcept;
double warp(const Grid& grid, double x) noexcept;

inline float sum_over(const BinValues& counts, const BinValues& values) noexcept {
  return kernels().dot(counts.data(), values.data(), kBins);
}
float total_of(const BinValues& counts) noexcept;

inline std::int32_t missing_in(const Tally& tally) noexcept { return tally[0][kBins] + tally[1][kBins]; }
/// Adds the tally's two halves into `counts`, clears it, and returns how many samples were missing.
std::size_t drain(Tally& tally, BinValues& counts) noexcept;

/// The Parzen estimate of `counts`, in counts a bin, with a kernel `size` bins wide.
void parzen_density(const BinValues& counts, float size, BinValues& density, BinValues& sensitivity) noexcept;

/// The quadratic B-spline on values at the bins' middles. Its ends go on straight, with `tail_slope`.
void fit_spline(BinValues levels, float tail_slope, Spline& spline) noexcept;

namespace detail {
void serialize(Archive& archive, Grid& grid);
void serialize(Archive& archive, Piece& piece);
}  // namespace detail
void serialize(Archive& archive, Marginal& marginal);
/// Stored as the sum of its halves, which is all that does not depend on the block sizes.
void serialize_tally(Archive& archive, Tally& tally);

}  // namespace gaussline
