#include "marginal/envelope_score.hpp"

#include <algorithm>
#include <cmath>

#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline {
namespace {

constexpr float kEnvelopesKept = 0.85F;

}  // namespace

EnvelopeScore::EnvelopeScore() noexcept {
  BinValues ones;
  ones.fill(1);
  fit_spline(ones, 0, table_.spline);
}

void EnvelopeScore::weigh(const float* envelope, float inverse_level, float* w, std::size_t count,
                          float novelty) noexcept {
  table_.read(envelope, inverse_level, w, count, novelty);
  if (table_.pending >= kLongestRefreshSamples ||
      static_cast<float>(table_.pending) >= total_of(table_.counts) / 4)
    refresh();
}

void EnvelopeScore::refresh() noexcept {
  const UnitAxis& axis = unit_axis();
  const BinValues newest = table_.take_newest();
  BinValues areas;
  for (std::size_t b = 0; b < kBins; ++b) {
    table_.counts[b] = kEnvelopesKept * table_.counts[b] + (newest[b] + newest[kBins - 1 - b]) / 2;
    areas[b] = 1e3F * std::abs(axis.z[b]) / axis.rate[b];  // far above the estimate's floor
  }
  const float samples = total_of(table_.counts);
  const float power = sum_over(table_.counts, axis.z_squared) / samples;
  if (!(power > 0)) return;

  table_.independent = std::min(table_.independent, samples);
  BinValues f = smooth_density(table_.counts, table_.independent);
  areas = smooth_density(areas, table_.independent);
  for (std::size_t b = 0; b < kBins; ++b) f[b] /= areas[b];
  BinValues w{};
  float linear = 0;
  for (std::size_t b = 1; b + 1 < kBins; ++b) {
    w[b] = -log_slope(f, b) * axis.rate[b] / axis.z[b];
    linear += table_.counts[b] * w[b] * axis.z_squared[b] / (samples * power);
  }
  // Smoothing leaves E w r^2 short of its true 2. A Gaussian part makes that up, and keeps the tails rising.
  const float gaussian = 2 / power;
  const float share = linear > gaussian ? gaussian / linear : 1;
  for (float& weight : w) weight = gaussian + share * (weight - linear);
  fit_spline(w, 0, table_.spline);

  float divergence = 0;
  for (std::size_t b = 1; b + 1 < kBins; ++b) {
    const float slope = (w[b + 1] - w[b - 1]) / 2 * unit_grid().gain * axis.rate[b];
    divergence += table_.counts[b] * (w[b] + axis.z[b] * slope / 2);
  }
  table_.information = std::max(divergence / samples, gaussian);
}

}  // namespace gaussline
