#include "density/marginal_fit.hpp"

#include <algorithm>
#include <cmath>

#include "density/cell_map.hpp"
#include "marginal/grid_planner.hpp"
#include "marginal/kernel_size.hpp"
#include "marginal/parzen.hpp"

namespace gaussline::joint {
namespace {

constexpr float kFewestForParzen = 12;
/// The mean square by which the map of n Gaussian samples misses a straight line is about this over n.
constexpr float kMapNoise = 3;
/// Keeps the map rising across gaps in the data, in steps that a float can hold.
constexpr float kLeastRise = 4e-6F;

/// The samples' counts: those of the even blocks, the odd ones, and all.
struct Histogram {
  Histogram(std::span<const float> samples, const Extent& extent, bool warped)
      : grid(plan_grid(samples, extent, warped)) {
    Tally tally{};
    for (std::size_t half = 0; half < 2; ++half) {
      for (std::size_t block = half; block < kBlocks; block += 2) {
        const std::size_t first = block_start(block, samples.size());
        kernels().bin(grid, samples.data() + first, block_start(block + 1, samples.size()) - first, tally);
      }
      drain(tally, halves[half]);
    }
    for (std::size_t b = 0; b < kBins; ++b) counts[b] = halves[0][b] + halves[1][b];
    count = total_of(counts);
  }

  /// z at the bins' middles.
  [[nodiscard]] BinValues places() const {
    BinValues z;
    const double ratio = std::exp(1.0 / grid.gain);
    double growth = std::exp(warped_at(grid, 0.5));
    for (std::size_t b = 0; b < kBins; ++b, growth *= ratio) {
      z[b] = static_cast<float>(grid.warped ? (growth - 1 / growth) / 2
                                            : warped_at(grid, static_cast<double>(b) + 0.5));
    }
    return z;
  }

  [[nodiscard]] float mean_square_between(const BinValues& a, const BinValues& b) const {
    BinValues squares;
    for (std::size_t k = 0; k < kBins; ++k) squares[k] = (a[k] - b[k]) * (a[k] - b[k]);
    return sum_over(counts, squares) / count;
  }

  struct Spread {
    float mean;
    float deviation;
  };

  /// Gives the values zero mean and unit variance over the samples, and returns what they had.
  Spread standardise(BinValues& values) const {
    const float mean = sum_over(counts, values) / count;
    for (float& value : values) value -= mean;
    const float deviation = std::max(std::sqrt(mean_square_between(values, {})), 1e-3F);
    for (float& value : values) value /= deviation;
    return {mean, deviation};
  }

  Grid grid;
  std::array<BinValues, 2> halves;
  BinValues counts;
  float count;
};

KernelSize left_out_kernel(const Histogram& histogram) {
  KernelSize kernel(Estimator::kPaper);
  kernel.set(30 * std::pow(histogram.count, -0.2F));
  BinValues density;
  for (int step = 0; step < 16; ++step) {
    kernel.smooth(histogram.counts, density);
    kernel.step(histogram.counts, histogram.counts);
  }
  return kernel;
}

/// The size with which each half best predicts the other.
KernelSize held_out_kernel(const Histogram& histogram, const Extent& extent) {
  KernelSize kernel(Estimator::kRobust);
  kernel.set(20 * std::pow(histogram.count, -0.2F));
  BinValues density;
  for (std::size_t step = 0; step < 8; ++step) {
    kernel.smooth(histogram.halves[step % 2], density);
    kernel.step(histogram.halves[step % 2], histogram.halves[1 - step % 2]);
  }
  constexpr float kForTwiceTheSamples = 0.87F;
  const Grid& grid = histogram.grid;
  kernel.set(kForTwiceTheSamples * kernel.bins(),
             std::isfinite(extent.step) ? extent.step * grid.inverse_scale * grid.gain : 0);
  return kernel;
}

BinValues levels_of(const BinValues& counts, KernelSize& kernel) {
  BinValues density;
  BinValues levels;
  kernel.smooth(counts, density);
  kernels().probit_of_cumulative(density, 0.25F, levels);
  return levels;
}

/// The slope in z over the last unit of y, going in from one edge toward another.
float outer_slope(const Edges& heights, std::int32_t edge, std::int32_t far_edge) {
  const std::int32_t inward = far_edge > edge ? 1 : -1;
  std::int32_t inner = edge + inward;
  while (inner != far_edge && std::abs(heights[inner] - heights[edge]) < 1) inner += inward;
  return (heights[inner] - heights[edge]) / (edge_places()[inner] - edge_places()[edge]);
}

/// Takes the grid's axis and the cells that the samples span, and gives the levels at their edges.
Edges heights_at_edges(const Grid& grid, const Extent& extent, const BinValues& levels, CellMap& map) {
  const auto cell_of = [&](double x) { return cell_at((x - grid.centre) * grid.inverse_scale); };
  map.centre = grid.centre;
  map.inverse_scale = grid.inverse_scale;
  map.lowest = std::clamp(cell_of(extent.least) - 1, 0, kGapCell - 3);
  map.highest = std::clamp(cell_of(extent.most) + 1, map.lowest + 2, kGapCell - 1);
  const Edges& places = grid.warped ? warped_edge_places() : edge_places();
  Edges heights;
  for (std::int32_t k = map.lowest + 1; k <= map.highest; ++k) {
    const float position = std::clamp(grid.offset - 0.5F + grid.gain * places[k], 0.0F, kBins - 1.001F);
    const auto bin = static_cast<std::size_t>(position);
    heights[k] = levels[bin] + (position - static_cast<float>(bin)) * (levels[bin + 1] - levels[bin]);
  }
  return heights;
}

void set_gaussian(CellMap& map, double mean, double deviation, double tail_deviation) {
  constexpr double kTailsStart = 2.5;
  set_straight(map, mean, deviation);
  if (tail_deviation <= deviation) return;
  map.lowest = cell_at(-kTailsStart) - 1;
  map.highest = cell_at(kTailsStart);
  const auto slope = static_cast<float>(std::max(deviation / tail_deviation, 1e-30));
  set_cells(map, edge_places(), slope, slope);
}

}  // namespace

void fit_marginal(std::span<const float> samples, MapForm form, const Widths& widths, CellMap& map) noexcept {
  const Extent extent = kernels().extent(samples.data(), samples.size());
  if (extent.least > extent.most) return set_absent(map);
  if (extent.least == extent.most) {
    return widths.least > 0 ? set_gaussian(map, extent.least, widths.least, widths.tails)
                            : set_point_mass(map, extent.least);
  }
  const bool as_printed = form == MapForm::kPaper;
  const Histogram histogram(samples, extent, !as_printed);
  const Grid& grid = histogram.grid;
  BinValues straight = histogram.places();
  const Histogram::Spread z = histogram.standardise(straight);
  const double deviation = static_cast<double>(z.deviation) / grid.inverse_scale;
  if (form == MapForm::kStraight || histogram.count < kFewestForParzen || deviation < widths.least / 2) {
    return set_gaussian(map, grid.centre + static_cast<double>(z.mean) / grid.inverse_scale,
                        std::max(deviation, widths.least), form == MapForm::kStraight ? 0 : widths.tails);
  }

  KernelSize kernel = as_printed ? left_out_kernel(histogram) : held_out_kernel(histogram, extent);
  BinValues levels = levels_of(histogram.counts, kernel);
  float shrinkage = 0;
  if (!as_printed) {
    histogram.standardise(levels);
    const float unsteadiness = histogram.mean_square_between(levels_of(histogram.halves[0], kernel),
                                                             levels_of(histogram.halves[1], kernel));
    const float noise = std::max(kMapNoise / histogram.count, unsteadiness / 4);
    shrinkage = noise / std::max(noise, histogram.mean_square_between(levels, straight));
  }
  Edges heights = heights_at_edges(grid, extent, levels, map);
  const std::int32_t first = map.lowest + 1;
  for (std::int32_t k = first; k <= map.highest; ++k) {
    heights[k] += shrinkage * ((edge_places()[k] - z.mean) / z.deviation - heights[k]);
    if (k > first)
      heights[k] = std::max(heights[k], heights[k - 1] + kLeastRise * (1 + std::abs(heights[k]) / 8));
  }
  if (as_printed) return set_cells(map, heights, grid.gain / kernel.bins(), grid.gain / kernel.bins());
  const auto steepest = static_cast<float>(1 / (widths.tails * grid.inverse_scale));
  set_cells(map, heights, std::min(steepest, outer_slope(heights, first, map.highest)),
            std::min(steepest, outer_slope(heights, map.highest, first)));
}

double paper_kernel_size(std::span<const float> samples) noexcept {
  const Extent extent = kernels().extent(samples.data(), samples.size());
  if (extent.least >= extent.most) return 0;
  const Histogram histogram(samples, extent, false);
  return left_out_kernel(histogram).bins() /
         (static_cast<double>(histogram.grid.gain) * histogram.grid.inverse_scale);
}

}  // namespace gaussline::joint
