#include "price/histogram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/even_sample.hpp"
#include "marginal/grid_planner.hpp"
#include "marginal/parzen.hpp"

namespace gaussline {
namespace {

constexpr double kLargestSample = std::numeric_limits<float>::max();
/// The map only has to rank the samples, so its kernel is as narrow as the grid allows.
constexpr float kRankingKernelBins = 0.4F;
constexpr float kRankingTailSlope = 0.25F;

/// Quantiles at 1/16, 3/16... are enough to tell where the bulk lies.
using Bulk = std::array<float, 8>;

float spread_of(const Bulk& bulk) { return bulk.back() - bulk.front(); }

/// Zero if it can be, since devices' thresholds lie there; otherwise it moves only when it must.
float settled_origin(float origin, const Bulk& bulk) {
  const float middle = bulk[bulk.size() / 2];
  if (std::abs(middle) <= spread_of(bulk) / 4) return 0;
  return std::abs(middle - origin) <= spread_of(bulk) / 2 ? origin : middle;
}

Bulk bulk_of(std::span<const float> samples, const Extent& extent) {
  std::array<float, 32> room{extent.least};
  const auto chosen = even_sample<float>(
      samples.size(), [&](std::size_t t) { return samples[t]; }, room);
  std::ranges::sort(chosen);
  Bulk bulk{};
  for (std::size_t i = 0; i < bulk.size(); ++i)
    bulk[i] = room[(2 * i + 1) * chosen.size() / (2 * bulk.size())];
  return bulk;
}

/// At the middles of equal shares of the weight.
void even_quantiles(const std::vector<HistogramCell>& cells, double weight, std::span<float> quantiles) {
  const double share = weight / static_cast<double>(quantiles.size());
  auto cell = cells.begin();
  double through = cell->weight - share / 2;
  for (float& quantile : quantiles) {
    while (through < 0 && cell + 1 != cells.end()) through += (++cell)->weight;
    quantile = static_cast<float>(cell->mean);
    through -= share;
  }
}

void absorb(HistogramCell& cell, const HistogramCell& other) {
  cell.weight += other.weight;
  const double share = other.weight / cell.weight;
  const double step = other.mean - cell.mean;
  cell.mean += share * step;
  cell.variance = (1 - share) * (cell.variance + share * step * step) + share * other.variance;
}

}  // namespace

double HistogramCell::half_width() const noexcept { return std::sqrt(3 * variance); }

HistogramScratch::HistogramScratch() {
  newest.reserve(kMissingCell);
  merged.reserve(kMissingCell + kMaxHistogramCells);
}

void Histogram::reset() noexcept {
  cells_.clear();
  whole_ = {};
  origin_ = 0;
}

void Histogram::tally(std::span<const float> samples, const Extent& extent,
                      HistogramScratch& scratch) const noexcept {
  scratch.newest.clear();
  if (extent.least > extent.most) return;
  // Each hop has an origin and a scale of its own, so a spike or a step blurs no other.
  const float origin = settled_origin(origin_, bulk_of(samples, extent));
  const float reach = std::max(extent.most - origin, origin - extent.least);
  const int octave = std::clamp(std::ilogb(reach), -126, 125) + 1;
  kernels().cell_moments(samples.data(), samples.size(), origin, std::ldexp(1.0F, -octave), scratch.moments);

  const double unit = std::ldexp(1.0, octave);
  auto& [even, odd] = scratch.moments.halves;
  for (int index = 0; index < kMissingCell; ++index) {
    const double count = even[index][0] + odd[index][0];
    if (count == 0) continue;
    const int rank = std::abs(index - kZeroCell);
    const float edge = rank > 1 ? std::bit_cast<float>((rank + kCellBias) << kBitsBelowCell) : 0;
    const double each = 1 / count;
    const double mean = (even[index][1] + odd[index][1]) * each;
    const double variance = std::max((even[index][2] + odd[index][2]) * each - mean * mean, 0.0);
    scratch.newest.push_back(
        {count, origin + unit * ((index < kZeroCell ? -edge : edge) + mean), unit * unit * variance});
    even[index] = odd[index] = {};
  }
}

void Histogram::add(std::span<const float> samples, const Extent& extent, double keep,
                    HistogramScratch& scratch) noexcept {
  tally(samples, extent, scratch);
  if (keep < 1) {
    for (HistogramCell& cell : cells_) cell.weight *= keep;
    std::erase_if(cells_, [](const HistogramCell& cell) { return cell.weight < kForgottenWeight; });
  }
  scratch.merged.resize(cells_.size() + scratch.newest.size());
  std::ranges::merge(cells_, scratch.newest, scratch.merged.begin(), {}, &HistogramCell::mean,
                     &HistogramCell::mean);
  if (!scratch.merged.empty()) {
    double weight = 0;
    for (const HistogramCell& cell : scratch.merged) weight += cell.weight;
    Bulk bulk{};
    even_quantiles(scratch.merged, weight, bulk);
    origin_ = settled_origin(origin_, bulk);
    int dropped_bits = kBitsBelowCell;
    while (!coalesce(scratch.merged, spread_of(bulk) * 0x1p-12F, dropped_bits)) ++dropped_bits;
  }
  sum_up();
}

/// False if the cells would be too many.
bool Histogram::coalesce(const std::vector<HistogramCell>& sorted, float least_distance,
                         int dropped_bits) noexcept {
  cells_.clear();
  std::int32_t last_key = 0;
  for (const HistogramCell& cell : sorted) {
    const auto distance = static_cast<float>(cell.mean - origin_);
    const std::int32_t rank =
        1 + (std::bit_cast<std::int32_t>(std::max(std::abs(distance), least_distance)) >> dropped_bits);
    const std::int32_t key = rank * (static_cast<int>(distance > 0) - static_cast<int>(distance < 0));
    if (key == last_key && !cells_.empty()) {
      absorb(cells_.back(), cell);
    } else if (cells_.size() < kMaxHistogramCells) {
      cells_.push_back(cell);
    } else {
      return false;
    }
    last_key = key;
  }
  return true;
}

void Histogram::sum_up() noexcept {
  whole_ = {};
  double squares = 0;
  for (const HistogramCell& cell : cells_) {
    const double distance = cell.mean - origin_;
    whole_.weight += cell.weight;
    whole_.mean += cell.weight * distance;
    squares += cell.weight * (distance * distance + cell.variance);
  }
  if (cells_.empty()) return;
  const double offset = whole_.mean / whole_.weight;
  whole_ = {whole_.weight, origin_ + offset, std::max(squares / whole_.weight - offset * offset, 0.0)};
}

Extent Histogram::extent() const noexcept {
  constexpr float kNoStep = std::numeric_limits<float>::infinity();
  if (cells_.empty()) return {0, 0, kNoStep};
  return {static_cast<float>(std::max(cells_.front().mean - cells_.front().half_width(), -kLargestSample)),
          static_cast<float>(std::min(cells_.back().mean + cells_.back().half_width(), kLargestSample)),
          kNoStep};
}

Marginal Histogram::marginal() const noexcept {
  const Extent span = extent();
  Marginal marginal;
  marginal.grid.centre = span.least;
  if (span.least >= span.most) return marginal;
  BinValues quantiles;
  even_quantiles(cells_, whole_.weight, quantiles);
  marginal.grid = plan_grid(quantiles, span, true);

  BinValues counts;
  auto cell = cells_.begin();
  double passed = 0;
  double binned = 0;
  for (std::size_t b = 0; b < kBins; ++b) {
    const double edge =
        b + 1 < kBins ? value_at(marginal.grid, static_cast<double>(b + 1)) : 2 * kLargestSample;
    while (cell + 1 != cells_.end() && cell->mean + cell[1].mean < 2 * edge) passed += (cell++)->weight;
    const double half_width = std::max(cell->half_width(), std::numeric_limits<double>::min());
    const double below =
        passed + cell->weight * std::clamp(0.5 + (edge - cell->mean) / (2 * half_width), 0.0, 1.0);
    counts[b] = static_cast<float>(below - binned);
    binned = below;
  }
  BinValues density;
  BinValues levels;
  parzen_density(counts, kRankingKernelBins, density, levels);
  kernels().probit_of_cumulative(density, 0.25F, levels);
  fit_spline(levels, kRankingTailSlope / marginal.grid.gain, marginal.spline);
  return marginal;
}

void Histogram::serialize(Archive& archive) {
  std::size_t count = cells_.size();
  archive.within(count, 0, kMaxHistogramCells);
  cells_.resize(count);
  for (HistogramCell& cell : cells_) {
    archive.within(cell.weight, kForgottenWeight, 0x1p64);
    archive.within(cell.mean, -2 * kLargestSample, 2 * kLargestSample);
    archive.within(cell.variance, 0, 4 * kLargestSample * kLargestSample);
  }
  archive.within(origin_, -kLargestSample, kLargestSample);
  sum_up();
}

}  // namespace gaussline
