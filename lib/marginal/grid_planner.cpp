#include "marginal/grid_planner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/golden.hpp"
#include "marginal/parzen.hpp"

namespace gaussline {
namespace {

/// The grid stops this far out on the asinh axis, at about 4000 scales, so a spike cannot starve the middle.
constexpr double kFarthestWarp = 9;

// Ratios of the wanted scale to the present one. Moving the grid costs a pass over the window, and the axis
// is forgiving.
constexpr double kAxisSuspect = 3;
constexpr double kAxisWrong = 2;
/// Too fine a scale costs little, and a signal whose level is on the move will soon want it again.
constexpr double kAxisFarTooFine = 100;

constexpr std::array kProbabilities{1 / 64.0F, 1 / 4.0F, 7 / 16.0F, 1 / 2.0F,
                                    9 / 16.0F, 3 / 4.0F, 63 / 64.0F};
using Quantiles = std::array<double, kProbabilities.size()>;

struct Axis {
  double centre;
  double scale;
};

/// The scale is where the axis turns from linear to logarithmic: about 0.7 sigma for a Gaussian, and less
/// under a sharp peak.
Axis axis_for(const Quantiles& q, const Extent& extent) {
  const double median = q[3];
  const double bulk = std::min(0.52 * (q[5] - q[1]), 3.34 * (q[4] - q[2]));
  const double ties = std::isfinite(extent.step) ? 2.0 * extent.step : 0;
  const double tails = std::max(q[6] - median, median - q[0]) / 904;
  const double scale = std::max({bulk, ties, tails});
  return {median, scale > 0 ? scale : static_cast<double>(extent.most) - extent.least};
}

Quantiles quantiles_of_counts(const Grid& grid, const BinValues& counts) {
  // Whole numbers add in a cycle each.
  std::array<std::int32_t, kBins + 1> below;
  below[0] = 0;
  for (std::size_t b = 0; b < kBins; ++b) below[b + 1] = below[b] + static_cast<std::int32_t>(counts[b]);
  Quantiles quantiles{};
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    const float rank = kProbabilities[i] * static_cast<float>(below[kBins]);
    const auto whole = static_cast<std::int32_t>(rank);
    std::size_t b = 0;
    for (std::size_t half = kBins / 2; half > 0; half /= 2) b += below[b + half] <= whole ? half : 0;
    const float within = (rank - static_cast<float>(below[b])) / std::max(counts[b], 1.0F);
    const float u = (static_cast<float>(b) + within - grid.offset) / grid.gain;
    const float growth = std::exp(u);
    quantiles[i] = grid.centre + 0.5 * (growth - 1 / growth) / grid.inverse_scale;
  }
  return quantiles;
}

/// From 128 samples at golden-ratio places. Not `even_sample`: a stored state is refitted as it is frozen,
/// and other places would change its outputs.
Quantiles quantiles_of_samples(std::span<const float> samples, const Extent& extent) {
  std::array<float, kBins> chosen{extent.least};
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(chosen.size(), samples.size()); ++i) {
    const float x = samples[samples.size() <= chosen.size() ? i : golden_place(i, samples.size())];
    if (std::isfinite(x)) chosen[count++] = x;
  }
  std::sort(chosen.begin(), chosen.begin() + static_cast<std::ptrdiff_t>(count));
  Quantiles quantiles{};
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    quantiles[i] = chosen[static_cast<std::size_t>(kProbabilities[i] * static_cast<float>(count))];
  }
  return quantiles;
}

/// The axis's scale may be up to `ratio` times smaller than the grid's, or `larger` times larger.
bool differs(const Grid& grid, const Axis& axis, double ratio, double larger) {
  const double relative_scale = axis.scale * grid.inverse_scale;
  const double shift = std::abs(axis.centre - grid.centre) * grid.inverse_scale;
  return shift > ratio / 4 * (larger > ratio ? std::max(1.0, relative_scale) : 1) ||
         relative_scale > larger || relative_scale < 1 / ratio;
}

void set_axis(Grid& grid, const Axis& axis) {
  grid.centre = static_cast<float>(axis.centre);
  grid.inverse_scale = static_cast<float>(std::clamp(1 / axis.scale, 1e-37, 1e37));
}

struct Span {
  double low;
  double high;
};

Span occupied_span(const Grid& grid, const Extent& extent) {
  const double farthest = grid.warped ? kFarthestWarp : std::numeric_limits<double>::max();
  return {std::max(warp(grid, extent.least), -farthest), std::min(warp(grid, extent.most), farthest)};
}

/// Room for the kernels' tails, and for the next few extremes.
double margin_of(const Grid& grid, const Span& span) {
  return grid.warped ? 0.25 + 0.04 * (span.high - span.low) : 0.2 * (span.high - span.low);
}

void set_range(Grid& grid, const Extent& extent) {
  const Span span = occupied_span(grid, extent);
  const double margin = margin_of(grid, span);
  const double gain = (kBins - 2) / std::max(span.high - span.low + 2 * margin, 1e-3);
  grid.gain = static_cast<float>(gain);
  // The centre sits mid-bin, so that silence does not flicker between two.
  grid.offset = static_cast<float>(std::floor(1 + (margin - span.low) * gain) + 0.5);
}

bool range_fits(const Grid& grid, const Extent& extent, bool steady) {
  const Span span = occupied_span(grid, extent);
  const double wanted_bins = (span.high - span.low + 2 * margin_of(grid, span)) * grid.gain;
  return span.low > warped_at(grid, 2) && span.high < warped_at(grid, kBins - 2) &&
         wanted_bins > kBins / (steady ? 1.7 : 2.5);
}

}  // namespace

Grid plan_grid(std::span<const float> samples, const Extent& extent, bool warped) noexcept {
  Grid grid{.warped = warped};
  const double half_range = (static_cast<double>(extent.most) - extent.least) / 2;
  set_axis(grid, warped ? axis_for(quantiles_of_samples(samples, extent), extent)
                        : Axis{extent.least + half_range, half_range});
  set_range(grid, extent);
  return grid;
}

std::optional<Grid> replan_grid(const Grid& grid, const BinValues& counts, std::span<const float> samples,
                                const Extent& extent, bool steady) noexcept {
  const bool fits = range_fits(grid, extent, steady || !grid.warped);
  if (!grid.warped) return fits ? std::nullopt : std::optional(plan_grid(samples, extent, false));
  // The counts are quick to ask but blind to what the grid cannot resolve, so the samples have the last word.
  const Axis wanted = axis_for(quantiles_of_counts(grid, counts), extent);
  if (differs(grid, wanted, kAxisSuspect, steady ? kAxisSuspect : kAxisFarTooFine)) {
    const Grid fresh = plan_grid(samples, extent, true);
    if (!fits || differs(grid, {fresh.centre, 1.0 / fresh.inverse_scale}, kAxisWrong, kAxisWrong))
      return fresh;
  }
  if (fits) return std::nullopt;
  Grid stretched = grid;
  set_range(stretched, extent);
  return stretched;
}

}  // namespace gaussline
