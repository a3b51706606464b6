#include "marginal/envelope_score.hpp"

#include <algorithm>
#include <cmath>

#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline {
namespace {

constexpr float kLongestEnvelopeRefresh = 4096;
constexpr float kEnvelopesKept = 0.85F;

}  // namespace

EnvelopeScore::EnvelopeScore() noexcept {
  BinValues ones;
  ones.fill(1);
  fit_spline(ones, 0, spline_);
}

void EnvelopeScore::weigh(const float* envelope, float inverse_level, float* w, std::size_t count,
                          float novelty) noexcept {
  kernels().map(unit_grid(inverse_level), spline_, envelope, count, w, 1, tally_);
  independent_ += novelty * static_cast<float>(count);
  pending_ += count;
  if (static_cast<float>(pending_) < std::min(total_of(counts_) / 4, kLongestEnvelopeRefresh)) return;
  refresh();
  pending_ = 0;
}

void EnvelopeScore::refresh() noexcept {
  const UnitAxis& axis = unit_axis();
  BinValues newest;
  drain(tally_, newest);
  BinValues areas;
  for (std::size_t b = 0; b < kBins; ++b) {
    counts_[b] = kEnvelopesKept * counts_[b] + (newest[b] + newest[kBins - 1 - b]) / 2;
    areas[b] = 1e3F * std::abs(axis.z[b]) / axis.rate[b];  // far above the estimate's floor
  }
  const float samples = total_of(counts_);
  const float power = sum_over(counts_, axis.z_squared) / samples;
  if (!(power > 0)) return;

  independent_ = std::min(independent_, samples);
  BinValues f = smooth_density(counts_, independent_);
  areas = smooth_density(areas, independent_);
  for (std::size_t b = 0; b < kBins; ++b) f[b] /= areas[b];
  BinValues w{};
  float linear = 0;
  for (std::size_t b = 1; b + 1 < kBins; ++b) {
    w[b] = -log_slope(f, b) * axis.rate[b] / axis.z[b];
    linear += counts_[b] * w[b] * axis.z_squared[b] / (samples * power);
  }
  // Smoothing leaves E w r^2 short of its true 2. A Gaussian part makes that up, and keeps the tails rising.
  const float gaussian = 2 / power;
  const float share = linear > gaussian ? gaussian / linear : 1;
  for (float& weight : w) weight = gaussian + share * (weight - linear);
  fit_spline(w, 0, spline_);

  float divergence = 0;
  for (std::size_t b = 1; b + 1 < kBins; ++b) {
    const float slope = (w[b + 1] - w[b - 1]) / 2 * unit_grid().gain * axis.rate[b];
    divergence += counts_[b] * (w[b] + axis.z[b] * slope / 2);
  }
  information_ = std::max(divergence / samples, gaussian);
}

void EnvelopeScore::serialize(Archive& archive) {
  archive(spline_, information_, counts_, independent_);
  serialize_tally(archive, tally_);
  archive.within(pending_, 0, static_cast<std::size_t>(kLongestEnvelopeRefresh));
}

}  // namespace gaussline
