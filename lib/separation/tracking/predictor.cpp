#include "separation/tracking/predictor.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/input_screen.hpp"

namespace gaussline {
namespace {

constexpr float kPooledHops = 6;
/// The sum of squared autocorrelations, beyond chance, that is worth a filter.
constexpr float kLeastColour = 0.04F;
/// Caps the prediction gain at 30 dB.
constexpr float kPredictorFloor = 1e-3F;

constexpr std::array<float, kHopFrames> kTaper = [] {
  constexpr float kRampFrames = 40;
  std::array<float, kHopFrames> taper{};
  for (std::size_t t = 0; t < kHopFrames; ++t) {
    const float ramp = std::min(static_cast<float>(std::min(t + 1, kHopFrames - t)) / kRampFrames, 1.0F);
    taper[t] = ramp * ramp * (3 - 2 * ramp);
  }
  return taper;
}();

/// Levinson's recursion. It stops at the order where rounding would make the filter unstable.
Taps fit_taps(const Taps& correlation, float floor) {
  Taps taps{1};
  float error = 1 + floor;
  for (std::size_t order = 1; order < taps.size(); ++order) {
    float missed = 0;
    for (std::size_t k = 0; k < order; ++k) missed += taps[k] * correlation[order - k];
    const float reflection = -missed / error;
    if (!(std::abs(reflection) < 1)) break;
    for (std::size_t k = 0; k <= order / 2; ++k) {
      const float low = taps[k];
      const float high = taps[order - k];
      taps[k] = low + reflection * high;
      taps[order - k] = high + reflection * low;
    }
    error += reflection * missed;
  }
  return taps;
}

}  // namespace

Taps autocorrelation(const float* y, float* work) noexcept {
  for (std::size_t t = 0; t < kHopFrames; ++t) work[t] = y[t] * kTaper[t];
  Taps sums;
  kernels().lag_products(work, kHopFrames, sums);
  if (!(sums[0] > 1e-34F)) return {1};
  const float scale = 1 / sums[0];
  for (float& sum : sums) sum *= scale;
  return sums;
}

void Predictor::pool(const Taps& autocorrelation) noexcept {
  hops_ = std::min(hops_ + 1, kPooledHops);
  for (std::size_t k = 0; k < pooled_.size(); ++k) pooled_[k] += (autocorrelation[k] - pooled_[k]) / hops_;

  const float colour = kernels().dot(pooled_.data(), pooled_.data(), pooled_.size()) - 1;
  coloured_ = colour > kLeastColour + 2.5F * kPredictorOrder / (kHopFrames * hops_);
}

void Predictor::fit(float floor) noexcept {
  if (!coloured_) return bypass();
  active_ = true;
  taps_ = fit_taps(pooled_, kPredictorFloor + floor);
  std::array<float, 2 * kPadding> padded{};
  std::ranges::copy(taps_, padded.begin());
  Taps response{};
  for (std::size_t k = 0; k < taps_.size(); ++k) {
    for (std::size_t lag = 0; lag < response.size(); ++lag) response[lag] += 2 * taps_[k] * padded[k + lag];
  }
  response[0] /= 2;
  response_ = response;
}

const float* Predictor::residual(const float* y, float* work) const noexcept {
  if (!active_) return y;
  kernels().filter(taps_, -1, y, work, kHopFrames);
  std::fill_n(work, kPredictorOrder, 0.0F);
  return work;
}

}  // namespace gaussline
