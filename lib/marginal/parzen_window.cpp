#include "marginal/parzen_window.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/strided.hpp"
#include "marginal/grid_planner.hpp"
#include "marginal/parzen.hpp"

namespace gaussline {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::infinity();
constexpr Extent kNoSamples{kUnbounded, -kUnbounded, kUnbounded};

/// Beyond the grid, y grows by this much for each unit of the warped axis.
constexpr float kTailSlope = 0.25F;
/// Keeps the map rising across gaps in the data, so that it has an inverse.
constexpr float kRampPerBin = 1e-5F;
/// A spike lies this many of the window's ranges outside it.
constexpr float kSpikeRanges = 5;

/// The kernel widens the estimate, which shrinks y. This gives the window zero mean and unit variance again.
void standardise(const BinValues& counts, BinValues& levels) {
  BinValues weighted;
  BinValues ones;
  for (std::size_t b = 0; b < kBins; ++b) {
    weighted[b] = counts[b] * levels[b];
    ones[b] = 1;
  }
  const auto dot = [](const BinValues& a, const BinValues& b) {
    return kernels().dot(a.data(), b.data(), kBins);
  };
  const float total = dot(counts, ones);
  const float mean = dot(weighted, ones) / total;
  const float variance = dot(weighted, levels) / total - mean * mean;
  const float gain = 1 / std::sqrt(std::clamp(variance, 0.9F, 1.0F));  // ties are not to be stretched
  for (float& level : levels) level = (level - mean) * gain;
}

}  // namespace

ParzenWindow::ParzenWindow(std::size_t hop_frames, Estimator estimator)
    : hop_frames_(hop_frames),
      estimator_(estimator),
      ring_(1, hop_frames * kHopsPerWindow),
      kernel_(estimator) {
  reset();
}

void ParzenWindow::reset() noexcept {
  ring_.clear();
  hop_counts_ = {};
  hop_extents_.fill(kNoSamples);
  window_counts_ = {};
  tally_ = {};
  kernel_ = KernelSize(estimator_);
  marginal_ = {};
}

std::size_t ParzenWindow::push(const float* in, std::size_t in_stride, float* out, std::size_t out_stride,
                               std::size_t head, std::size_t count) noexcept {
  float* const stored = ring_[0] + head;
  copy_strided(in, in_stride, stored, 1, count);
  const std::int32_t missing_before = tally_[0][kBins] + tally_[1][kBins];
  kernels().map(marginal_.grid, marginal_.spline, stored, count, out, out_stride, tally_);
  return static_cast<std::size_t>(tally_[0][kBins] + tally_[1][kBins] - missing_before);
}

void ParzenWindow::refresh(std::size_t head, std::size_t filled, StreamCounts& counts) noexcept {
  const std::size_t hop = (head - 1) / hop_frames_;
  const std::size_t first = hop * hop_frames_;
  const bool whole_hop = head - first == hop_frames_;
  const Extent hop_extent = kernels().extent(ring_[0] + first, std::min(hop_frames_, filled - first));
  BinValues newest;
  drain(tally_, newest);
  if (whole_hop) {
    count_faults(hop_extent, newest, counts);
    if (marginal_.ready() && filled > hop_frames_) kernel_.step(window_counts_, newest);
    for (std::size_t b = 0; b < kBins; ++b) window_counts_[b] += newest[b] - hop_counts_[hop][b];
    hop_counts_[hop] = newest;
  }
  hop_extents_[hop] = hop_extent;

  const Extent extent = window_extent();
  const std::span<const float> samples(ring_[0], filled);
  const bool varies = extent.least < extent.most;
  if (varies && (!marginal_.ready() || !whole_hop || filled == hop_frames_)) {
    move_to(plan_grid(samples, extent, estimator_ == Estimator::kRobust), filled);
  } else if (varies) {
    if (const auto grid = replan_grid(marginal_.grid, window_counts_, samples, extent))
      move_to(*grid, filled);
  } else if (extent.least == extent.most && (!whole_hop || marginal_.grid.centre != extent.least)) {
    // A constant channel keeps its scale, ready for the signal's return.
    Grid grid = marginal_.grid;
    grid.centre = extent.least;
    grid.offset = kBins / 2.0F + 0.5F;
    move_to(grid, filled);
  }
  if (!whole_hop) kernels().bin(marginal_.grid, ring_[0] + first, head - first, tally_);
  if (varies || (marginal_.ready() && extent.least == extent.most)) fit_map(extent);
}

double ParzenWindow::kernel_size() const noexcept {
  const Grid& grid = marginal_.grid;
  return marginal_.ready() ? kernel_.bins() / (static_cast<double>(grid.gain) * grid.inverse_scale) : 0;
}

Extent ParzenWindow::window_extent() const noexcept {
  Extent extent = kNoSamples;
  for (const Extent& hop : hop_extents_) {
    extent = {std::min(extent.least, hop.least), std::max(extent.most, hop.most),
              std::min(extent.step, hop.step)};
  }
  return extent;
}

void ParzenWindow::count_faults(const Extent& hop, const BinValues& newest,
                                StreamCounts& counts) const noexcept {
  if (hop.least == hop.most) counts.flat_samples += hop_frames_;
  const float beyond_grid = newest.front() + newest.back();
  if (beyond_grid == 0 || beyond_grid > std::max(1.0F, static_cast<float>(hop_frames_) / 64)) return;
  const Extent before = window_extent();
  const float reach = kSpikeRanges * (before.most - before.least);
  if (reach > 0 && (hop.most > before.most + reach || hop.least < before.least - reach)) {
    counts.spikes += static_cast<std::uint64_t>(beyond_grid);
  }
}

void ParzenWindow::move_to(const Grid& grid, std::size_t filled) noexcept {
  if (marginal_.ready()) kernel_.set(kernel_.bins() * grid.gain / marginal_.grid.gain);
  marginal_.grid = grid;
  window_counts_ = {};
  for (std::size_t hop = 0; hop * hop_frames_ < filled; ++hop) {
    const std::size_t first = hop * hop_frames_;
    kernels().bin(grid, ring_[0] + first, std::min(hop_frames_, filled - first), tally_);
    drain(tally_, hop_counts_[hop]);
    for (std::size_t b = 0; b < kBins; ++b) window_counts_[b] += hop_counts_[hop][b];
  }
}

void ParzenWindow::fit_map(const Extent& extent) noexcept {
  const Grid& grid = marginal_.grid;
  kernel_.set(kernel_.bins(), std::isfinite(extent.step) ? extent.step * grid.inverse_scale * grid.gain : 0);
  BinValues density;
  kernel_.smooth(window_counts_, density);
  const bool robust = estimator_ == Estimator::kRobust;
  BinValues levels;
  kernels().probit_of_cumulative(density, robust ? 0.25F : 0, levels);
  for (int b = 0; b < int{kBins}; ++b) levels[b] += kRampPerBin * static_cast<float>(b - int{kBins} / 2);
  if (robust) standardise(window_counts_, levels);
  // On the plain axis the map goes on as the outermost kernel's would.
  fit_spline(levels, robust ? kTailSlope / grid.gain : 1 / kernel_.bins(), marginal_.spline);
}

void ParzenWindow::serialize(Archive& archive) {
  archive(ring_, kernel_, marginal_);
  serialize_tally(archive, tally_);
  for (Extent& extent : hop_extents_) archive(extent.least, extent.most, extent.step);
  BinValues sum{};
  for (BinValues& counts : hop_counts_) {
    for (std::size_t b = 0; b < kBins; ++b) {
      archive.within(counts[b], 0, static_cast<float>(hop_frames_));
      sum[b] += counts[b];
    }
  }
  if (archive.loading()) window_counts_ = sum;
}

}  // namespace gaussline
