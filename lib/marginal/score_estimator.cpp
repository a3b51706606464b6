#include "marginal/score_estimator.hpp"

#include <algorithm>
#include <cmath>

#include "marginal/parzen.hpp"

namespace gaussline {
namespace {

/// The kernel is this times samples^-0.2 wide on the asinh axis, and from about 1 to 4 bins.
constexpr float kScoreKernel = 0.45F;
/// A white signal's samples are worth as much as they claim, and its shape is all that there is to go by.
constexpr float kWhiteScoreKernel = 0.3F;
constexpr float kWideKernelShare = 0.02F;
constexpr float kCountMemorySamples = 32768;
constexpr float kTestMemorySamples = 16384;

constexpr float kBinsPerUnit = unit_grid().gain;

}  // namespace

const UnitAxis& unit_axis() noexcept {
  static const UnitAxis axis = [] {
    UnitAxis made;
    for (std::size_t b = 0; b < kBins; ++b) {
      const double value = value_at(unit_grid(), static_cast<double>(b) + 0.5);
      made.z[b] = static_cast<float>(value);
      made.z_squared[b] = made.z[b] * made.z[b];
      made.rate[b] = static_cast<float>(1 / std::hypot(1, value));
    }
    return made;
  }();
  return axis;
}

/// A score needs a wider kernel than a density does. A little of a far wider one tames the tails.
BinValues smooth_density(const BinValues& counts, float samples, bool white) noexcept {
  const float size = std::max(
      white ? 0.7F : 1.0F,
      std::min(4.0F, (white ? kWhiteScoreKernel : kScoreKernel) * kBinsPerUnit * std::pow(samples, -0.2F)));
  BinValues density;
  BinValues wide;
  BinValues unused;
  parzen_density(counts, size, density, unused);
  parzen_density(counts, 4 * size, wide, unused);
  for (std::size_t b = 0; b < kBins; ++b) density[b] += kWideKernelShare * wide[b];
  return density;
}

ScoreEstimator::ScoreEstimator() noexcept { fit_spline(unit_axis().z, 0, table_.spline); }

ScoreEstimator::ScoreEstimator(const BinValues& counts) noexcept
    : known_(true), table_{.counts = counts, .independent = total_of(counts)} {
  fit();
  // The source's own histogram is the test.
  test_on(counts);
  fit();
}

void ScoreEstimator::score(const float* x, float inverse_level, float* psi, std::size_t count,
                           float novelty) noexcept {
  table_.read(x, inverse_level, psi, count, novelty);
  if (table_.pending < refresh_after_) return;
  refresh_after_ = std::min(table_.pending + table_.pending / 2, kLongestRefreshSamples);
  if (known_) {
    table_.take_newest();
  } else {
    refresh();
  }
}

double ScoreEstimator::surprise(const float* x, float inverse_level, std::size_t count) noexcept {
  const BinValues newest = unit_histogram(x, inverse_level, count);
  const bool blank = total_of(table_.counts) == 0;
  const double mean =
      sum_over(newest, unit_surprise(blank ? newest : table_.counts)) / static_cast<double>(count);
  if (known_) return mean;
  std::ranges::transform(table_.counts, newest, table_.counts.begin(), std::plus());
  return mean;
}

void ScoreEstimator::test_on(const BinValues& counts) noexcept {
  const UnitAxis& axis = unit_axis();
  BinValues slopes{};
  BinValues squares{};
  for (std::size_t b = 1; b + 1 < kBins; ++b) {
    const float value = (residual_[b - 1] + 4 * residual_[b] + residual_[b + 1]) / 6;  // the spline's mean
    const float rise = (residual_[b + 1] - residual_[b - 1]) / 2;
    slopes[b] = rise * kBinsPerUnit * axis.rate[b];
    squares[b] = value * value + rise * rise / 12;
  }
  const float samples = total_of(counts);
  const float keep = 1 - std::min(0.5F, samples / kTestMemorySamples);
  tested_ = keep * tested_ + samples;
  slope_sum_ = keep * slope_sum_ + sum_over(counts, slopes);
  square_sum_ = keep * square_sum_ + sum_over(counts, squares);
}

void ScoreEstimator::refresh() noexcept {
  const float keep = 1 - std::clamp(static_cast<float>(table_.pending) / kCountMemorySamples, 0.1F, 0.5F);
  const BinValues newest = table_.take_newest();
  if (total_of(table_.counts) > 0) test_on(newest);
  for (std::size_t b = 0; b < kBins; ++b) table_.counts[b] = keep * table_.counts[b] + newest[b];
  fit();
}

void ScoreEstimator::fit() noexcept {
  const UnitAxis& axis = unit_axis();
  const float samples = total_of(table_.counts);
  const float variance = sum_over(table_.counts, axis.z_squared) / samples;
  if (!(variance > 0)) return;

  table_.independent = std::min(table_.independent, samples);
  const BinValues f = smooth_density(table_.counts, table_.independent, white_);
  BinValues raw{};
  BinValues raw_times_z{};
  for (std::size_t b = 1; b + 1 < kBins; ++b) {
    raw[b] = (axis.z[b] * axis.rate[b] - log_slope(f, b)) * axis.rate[b];
    raw_times_z[b] = raw[b] * axis.z[b];
  }
  const float constant = sum_over(table_.counts, raw) / samples;
  const float linear = sum_over(table_.counts, raw_times_z) / samples / variance;
  for (std::size_t b = 0; b < kBins; ++b) residual_[b] = raw[b] - constant - linear * axis.z[b];

  // Any more would turn the score's tails downwards, and outliers would then push the wrong way.
  const float most = 1 / std::max(linear * variance, 0.5F);
  const float share =
      square_sum_ > 0 ? std::clamp(slope_sum_ / square_sum_, 0.0F, most) : std::min(0.5F, most);
  table_.information = 1 / variance + share * (tested_ > 0 ? std::max(slope_sum_ / tested_, 0.0F) : 1);
  clarity_ = table_.information * variance - 1;
  BinValues levels;
  for (std::size_t b = 0; b < kBins; ++b) levels[b] = axis.z[b] / variance + share * residual_[b];
  fit_spline(levels, 0, table_.spline);
}

void ScoreEstimator::serialize(Archive& archive) {
  archive(white_, clarity_, table_, residual_, tested_, slope_sum_, square_sum_);
  archive.within(refresh_after_, 1, kLongestRefreshSamples);
}

BinValues unit_histogram(const float* x, float inverse_level, std::size_t count) noexcept {
  Tally tally{};
  kernels().bin(unit_grid(inverse_level), x, count, tally);
  BinValues counts;
  drain(tally, counts);
  return counts;
}

BinValues unit_surprise(const BinValues& counts) noexcept {
  BinValues f = smooth_density(counts, total_of(counts));
  const float to_density = kBinsPerUnit / total_of(f);
  for (std::size_t b = 0; b < kBins; ++b) f[b] = 1 / (f[b] * to_density * unit_axis().rate[b]);
  kernels().logarithms(f.data(), f.data(), kBins);
  return f;
}

double unit_entropy(const BinValues& counts) noexcept {
  const float samples = total_of(counts);
  if (samples == 0) return 0;
  const BinValues surprise = unit_surprise(counts);
  double sum = 0;
  for (std::size_t b = 0; b < kBins; ++b) sum += counts[b] * surprise[b];
  return sum / samples;
}

}  // namespace gaussline
