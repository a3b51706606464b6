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
/// How far from N(0, 1) a kept map may take the window.
constexpr float kMostStaleMean = 0.04F;
constexpr float kMostStaleVariance = 0.15F;
/// A signal's level is even if every hop spans this much of the window's range.
constexpr float kEvenRangeShare = 0.5F;
/// A kernel size that was learned on so different an axis is a worse start than none.
constexpr float kMostRescalingOfAKernel = 16;
constexpr std::size_t kMostHopsKept = kHopsPerWindow / 2 - 1;

/// Takes back the blur that binning and the spline add to the kernel's, in a way that keeps the density
/// positive.
BinValues sharpened(const BinValues& f) {
  BinValues sharp = f;
  for (std::size_t b = 1; b + 1 < kBins; ++b) sharp[b] = 3 * f[b] * (f[b] / (f[b - 1] + f[b] + f[b + 1]));
  return sharp;
}

struct BinMoments {
  float count;
  float mean;
  float variance;
};

BinMoments moments_over(const BinValues& counts, const BinValues& levels) {
  BinValues weighted;
  for (std::size_t b = 0; b < kBins; ++b) weighted[b] = counts[b] * levels[b];
  const float count = total_of(counts);
  const float mean = total_of(weighted) / count;
  return {count, mean, sum_over(weighted, levels) / count - mean * mean};
}

/// Smoothing leaves y a little off its scale. This gives the window zero mean and unit variance again.
void standardise(const BinValues& counts, BinValues& levels) {
  BinValues means = levels;  // of the spline over each bin, which matters at a sharp edge
  for (std::size_t b = 1; b + 1 < kBins; ++b)
    means[b] = (levels[b - 1] + 4 * levels[b] + levels[b + 1]) * (1 / 6.0F);
  const BinMoments y = moments_over(counts, means);
  const float gain = 1 / std::sqrt(std::clamp(y.variance, 0.9F, 1.1F));  // ties are not to be stretched
  for (float& level : levels) level = (level - y.mean) * gain;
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
  marginal_ = {.grid = {.warped = estimator_ == Estimator::kRobust}};
  hops_kept_ = calm_hops_ = 0;
}

std::size_t ParzenWindow::push(const float* in, std::size_t in_stride, float* out, std::size_t out_stride,
                               std::size_t head, std::size_t count) noexcept {
  float* const stored = ring_[0] + head;
  copy_strided(in, in_stride, stored, 1, count);
  const std::int32_t missing_before = missing_in(tally_);
  kernels().map(marginal_.grid, marginal_.spline, stored, count, out, out_stride, tally_);
  return static_cast<std::size_t>(missing_in(tally_) - missing_before);
}

void ParzenWindow::refresh(std::size_t head, std::size_t filled, StreamCounts& counts) noexcept {
  const std::size_t hop = (head - 1) / hop_frames_;
  const std::size_t first = hop * hop_frames_;
  const bool whole_hop = head - first == hop_frames_;
  const Extent hop_extent = kernels().extent(ring_[0] + first, std::min(hop_frames_, filled - first));
  BinValues newest;
  drain(tally_, newest);
  if (!whole_hop) {
    hop_extents_[hop] = hop_extent;
    refit(filled, true);
    kernels().bin(marginal_.grid, ring_[0] + first, head - first, tally_);
    return;
  }
  count_faults(hop_extent, newest, counts);
  BinValues window;
  for (std::size_t b = 0; b < kBins; ++b) window[b] = window_counts_[b] + newest[b] - hop_counts_[hop][b];
  const bool fits = filled == ring_.columns() && still_fits(newest, window);
  calm_hops_ = fits ? std::min(calm_hops_ + 1, kHopsPerWindow) : 0;
  const bool keep = fits && hops_kept_ < kMostHopsKept;
  hops_kept_ += keep ? 1 : 0;
  if (!keep && marginal_.ready() && filled > hop_frames_) kernel_.step(window_counts_, newest);
  window_counts_ = window;
  hop_counts_[hop] = newest;
  hop_extents_[hop] = hop_extent;
  if (!keep) refit(filled, filled == hop_frames_);
}

void ParzenWindow::catch_up(std::size_t filled) noexcept {
  if (hops_kept_ > 0) refit(filled, false);
}

bool ParzenWindow::still_fits(const BinValues& newest, const BinValues& window) const noexcept {
  if (newest.front() + newest.back() > 0) return false;
  BinValues levels;
  for (std::size_t b = 0; b < kBins; ++b)
    levels[b] = marginal_.spline[b].value + marginal_.spline[b].slope / 2;
  // While the level moves, no hop comes out as N(0, 1), and the most that a refit can do is to fit the
  // window.
  if (!level_is_even()) {
    const BinMoments whole = moments_over(window, levels);
    if (std::abs(whole.mean) < kMostStaleMean && std::abs(whole.variance - 1) < kMostStaleVariance)
      return true;
  }
  const BinMoments y = moments_over(newest, levels);
  // Each of these is chi-squared with one degree of freedom if the hop came out as N(0, 1).
  return y.count * y.mean * y.mean < 6 && y.count * (y.variance - 1) * (y.variance - 1) / 2 < 6;
}

void ParzenWindow::refit(std::size_t filled, bool afresh) noexcept {
  hops_kept_ = 0;
  const Extent extent = window_extent();
  const bool steady = calm_hops_ == kHopsPerWindow || filled < ring_.columns() || level_is_even();
  if (extent.least > extent.most) return;
  const std::span<const float> samples(ring_[0], filled);
  const bool varies = extent.least < extent.most;
  if (varies && (afresh || !marginal_.ready())) {
    move_to(plan_grid(samples, extent, estimator_ == Estimator::kRobust), filled);
  } else if (varies) {
    if (const auto grid = replan_grid(marginal_.grid, window_counts_, samples, extent, steady))
      move_to(*grid, filled);
  } else if (afresh || marginal_.grid.centre != extent.least) {
    // A constant channel keeps its scale, ready for the signal's return.
    Grid grid = marginal_.grid;
    grid.centre = extent.least;
    grid.offset = kBins / 2.0F + 0.5F;
    move_to(grid, filled);
  }
  if (varies || marginal_.ready()) fit_map(extent);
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

bool ParzenWindow::level_is_even() const noexcept {
  const Extent extent = window_extent();
  return std::ranges::all_of(hop_extents_, [&](const Extent& hop) {
    return hop.most - hop.least > kEvenRangeShare * (extent.most - extent.least);
  });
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
  const float rescaling = grid.inverse_scale / marginal_.grid.inverse_scale;
  if (marginal_.ready() && std::max(rescaling, 1 / rescaling) > kMostRescalingOfAKernel) {
    kernel_ = KernelSize(estimator_);
  } else if (marginal_.ready()) {
    kernel_.set(kernel_.bins() * grid.gain / marginal_.grid.gain);
  }
  marginal_.grid = grid;
  count_hops(filled);
}

void ParzenWindow::count_hops(std::size_t filled) noexcept {
  window_counts_ = {};
  for (std::size_t hop = 0; hop * hop_frames_ < filled; ++hop) {
    const std::size_t first = hop * hop_frames_;
    kernels().bin(marginal_.grid, ring_[0] + first, std::min(hop_frames_, filled - first), tally_);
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
  kernels().probit_of_cumulative(sharpened(density), robust ? 0.25F : 0, levels);
  for (int b = 0; b < int{kBins}; ++b) levels[b] += kRampPerBin * (static_cast<float>(b) - kBins / 2.0F);
  if (robust) standardise(window_counts_, levels);
  // On the plain axis the map goes on as the outermost kernel's would.
  fit_spline(levels, robust ? kTailSlope / grid.gain : 1 / kernel_.bins(), marginal_.spline);
}

void ParzenWindow::start_warm(std::size_t head, std::size_t filled) noexcept {
  for (std::size_t first = 0; first < filled; first += hop_frames_)
    hop_extents_[first / hop_frames_] =
        kernels().extent(ring_[0] + first, std::min(hop_frames_, filled - first));
  count_hops(filled);
  kernels().bin(marginal_.grid, ring_[0] + head - head % hop_frames_, head % hop_frames_, tally_);
  BinValues unused;
  kernel_.smooth(window_counts_, unused);
}

void ParzenWindow::serialize(State& state, Archive* scratch) {
  state["window"](ring_);
  state["marginals"](marginal_);
  kernel_.serialize(state["kernel sizes"], scratch);
  if (scratch == nullptr) return;
  Archive& archive = *scratch;
  archive(hops_kept_, calm_hops_);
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
