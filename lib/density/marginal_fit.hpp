// One channel's Gaussianizing map, from a stretch of samples all at once. It is the binned Parzen estimate,
// shrunk toward the Gaussian by how much of their difference is noise (James and Stein's rule):
//
//   y = (1 - w) probit(F(x)) + w (x - mean) / deviation,   w = noise / |difference|^2.
//
// The noise, and the kernel size, come from setting alternate blocks of the samples against each other.
// Beyond the samples, y goes on straight. Cost: O(samples), and about 15 microseconds. It does not allocate.
//
// It shares its grid, kernel size and smoothing with `ParzenWindow`, which slides and does not shrink.
#pragma once

#include <cstddef>
#include <span>

#include "gaussline/gaussianizer.hpp"
#include "kernels/cells.hpp"

namespace gaussline::joint {

/// Neighbouring frames may be near copies, so whatever is held out is held out in this many blocks.
inline constexpr std::size_t kBlocks = 16;

constexpr std::size_t block_start(std::size_t block, std::size_t frames) noexcept {
  return block * frames / kBlocks;
}

enum class MapForm {
  kShrunk,
  /// Eqs 6 and 10 as printed.
  kPaper,
  /// It only standardises.
  kStraight,
};

/// Floors on a channel's width, in its units. 0 is none.
struct Widths {
  /// A channel far narrower than this is given this deviation.
  double least = 0;
  /// Beyond the samples, the density falls no faster than a Gaussian's of this deviation.
  double tails = 0;
};

/// The samples are a matrix's row.
void fit_marginal(std::span<const float> samples, MapForm form, const Widths& widths, CellMap& map) noexcept;

/// By eq. 10, in the samples' units. 0 if they do not vary.
double paper_kernel_size(std::span<const float> samples) noexcept;

}  // namespace gaussline::joint
