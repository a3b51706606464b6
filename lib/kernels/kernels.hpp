// The vector loops. Each is written once, compiled for every instruction set and chosen at run time.
//
// Unless a kernel says otherwise, it may read and write up to kPadding elements past a count, and an
// element's result does not depend on its place in the array. That is what makes a stage's output the same
// for any block size.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "gaussline/marginal.hpp"
#include "kernels/cells.hpp"
#include "kernels/lags.hpp"

namespace gaussline {

using detail::Grid;
using detail::kBins;
using detail::Piece;
using detail::Spline;

using BinValues = std::array<float, kBins>;

/// Samples in each bin, then the missing ones. Neighbouring samples often share a bin, so they go to
/// alternate halves and need not wait for each other.
using Tally = std::array<std::array<std::int32_t, kBins + 1>, 2>;

inline constexpr std::size_t kMaxKernelRadius = 64;
inline constexpr std::size_t kPredictorOrder = kPadding - 1;
using Taps = std::array<float, kPredictorOrder + 1>;

/// Of the finite samples. With none, `least` is above `most`.
struct Extent {
  float least;
  float most;
  /// The smallest non-zero difference between neighbours, or infinity.
  float step;
};

/// Of differences from an origin. A sample that is not finite makes `sum` so too.
struct Deviations {
  float least;
  float most;
  float sum;
};

/// Sums of the search's contrast functions, even(y) = 1 / (1 + y^2 / 4) and odd(y) = y even(y).
struct ContrastSums {
  float odd;
  float even;
  float even_squared;
  float even_times_odd;
};

template <class T>
struct Products {
  /// c (rows x columns) = a (rows x depth) b (depth x columns).
  void (*multiply)(Rows<T> c, Rows<const T> a, Rows<const T> b, std::size_t rows, std::size_t depth,
                   std::size_t columns);
  /// c (rows x columns) += a (rows x depth) b' (columns x depth), with both zero from `depth` to the next
  /// multiple of kPadding. If `lower`, elements above the diagonal may be skipped.
  void (*add_dots)(Rows<T> c, Rows<const T> a, Rows<const T> b, std::size_t rows, std::size_t depth,
                   std::size_t columns, bool lower);
};

/// A channel's map, and where its samples are counted.
struct MappedChannel {
  const Marginal* marginal;
  Tally* tally;
};

struct Kernels {
  /// y = spline(position(x)), writing exactly `count` samples `y_stride` apart, and tallies x's bins.
  void (*map)(const Grid& grid, const Spline& spline, const float* x, std::size_t count, float* y,
              std::size_t y_stride, Tally& tally);
  /// The same, to the bit and in place, for one sample of each of `count` channels whose grids are all warped
  /// or all plain. Returns how many were missing.
  std::size_t (*map_frame)(const MappedChannel* channels, float* frame, std::size_t count);
  void (*bin)(const Grid& grid, const float* x, std::size_t count, Tally& tally);
  Extent (*extent)(const float* x, std::size_t count);
  /// The Parzen estimate: density = floor + counts convolved with a Gaussian `size` bins wide. `sensitivity`
  /// is d log density / d log size for a sample in each bin, with `own` of that bin's count left out.
  void (*smooth)(const BinValues& counts, float size, std::size_t radius, float floor, float own,
                 BinValues& density, BinValues& sensitivity);
  /// probit of the density's running share at each bin's middle, with `tail` added beyond each end.
  void (*probit_of_cumulative)(const BinValues& density, float tail, BinValues& levels);
  /// `count` is a multiple of kPadding.
  float (*dot)(const float* a, const float* b, std::size_t count);

  /// to[j][i] = from[i][j], touching nothing else. There are at least four rows and four columns.
  void (*transpose)(Rows<const float> from, Rows<float> to, std::size_t rows, std::size_t columns);

  Products<float> floats;
  Products<double> doubles;

  /// y = x - origin, or 0 where that is not finite. Returns how many were not.
  std::size_t (*centre)(const float* x, float origin, float* y, std::size_t count);
  Deviations (*deviations)(const float* x, float origin, std::size_t count);

  // In the rest, `count` is a multiple of 8 kPadding.

  /// sums[k] = sum of now[t] past[t - k].
  void (*lag_products)(const float* now, const float* past, std::size_t count, Taps& sums);
  /// y[t] = sum of taps[k] x[t + direction k].
  void (*filter)(const Taps& taps, std::ptrdiff_t direction, const float* x, float* y, std::size_t count);
  /// Sums of x, x^2, x^3 and x^4.
  std::array<float, 4> (*power_sums)(const float* x, std::size_t count);
  /// g = odd_weight odd(y) + even_weight even(y).
  ContrastSums (*contrast)(const float* y, float odd_weight, float even_weight, float* g, std::size_t count);

  // The tapped delay line's.

  /// Adds (x - origin) scale to its cell, or to the missing ones if it is not between -1 and 1.
  void (*cell_moments)(const float* x, std::size_t count, float origin, float scale, MomentCells& cells);
  /// sums[k] += sum of now[t] past[t - k], where `count` is a multiple of 4 kPadding.
  void (*correlate)(const float* now, const float* past, std::size_t count,
                    std::array<double, kLagsAtOnce>& sums);
  /// Each sample's interval between the knots, and its way through that from 0 to 1.
  void (*place)(const Knots& knots, const float* x, std::size_t count, std::uint16_t* slots,
                float* fractions);
  /// Adds now[t] with past[t - k] to plane k, up to the next multiple of kPairLags. With phasors, a pair
  /// weighs the product of their first parts plus `sign` times that of their second.
  void (*tally_pairs)(const Placed& now, const Placed& past, std::size_t count, float sign, PairCells& cells);
  /// sums = keep sums + a plane of cells shared out to the knots at their corners; `copy` gets them too.
  void (*fold_pairs)(const Quad* cells, double keep, double* sums, float* copy);
  /// Each plane's dot product with the kTablePlane weights.
  void (*weigh_planes)(const float* planes, std::size_t count, const double* weights, double* sums);

  // The joint density's.

  /// y = map(x), which may be in place, or 0 for a missing sample. If it returns true, none was missing.
  bool (*map_cells)(const CellMap& map, const float* x, std::size_t count, float* y, float* log_slopes);
  /// sums[t] += constant + sum of rows[i][t].
  void (*add_rows)(Rows<const float> rows, std::size_t row_count, std::size_t count, float constant,
                   float* sums);
  /// sums[t] += constant - sum of z[i][t]^2 / 2.
  void (*add_normal_logs)(Rows<const float> z, std::size_t row_count, std::size_t count, float constant,
                          float* sums);
  /// sums[j] -= ((centres[j] - x) inverse_size)^2 / 2
  void (*add_kernel_exponents)(const float* centres, std::size_t count, float x, float inverse_size,
                               float* sums);
  /// y = exp(x - shift), for x up to `shift`.
  void (*decays)(const float* x, float shift, float* y, std::size_t count);
  /// For positive x, within 1.1e-5.
  void (*logarithms)(const float* x, float* y, std::size_t count);
  /// sums = log(exp(sums) + exp(terms)).
  void (*add_in_logs)(const float* terms, float* sums, std::size_t count);
  /// The share of N(0, 1) above y, within 2e-5 of itself, and no less than at y = 12.
  void (*upper_tails)(const float* y, float* shares, std::size_t count);
};

/// The best set for this processor.
const Kernels& kernels() noexcept;

/// The Highway targets that were compiled and that this processor runs.
std::vector<std::int64_t> instruction_sets();

}  // namespace gaussline
