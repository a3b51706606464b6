#include "ica/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "dsp/input_screen.hpp"

namespace gaussline {
namespace {

constexpr float kPooledHops = 6;
/// The sum of squared autocorrelations, beyond chance, that is worth a filter.
constexpr float kLeastColour = 0.04F;

/// A hop's edges would hide a spectrum's valleys.
constexpr std::array<float, kHopFrames> kTaper = [] {
  constexpr float kRampFrames = 40;
  std::array<float, kHopFrames> taper{};
  for (std::size_t t = 0; t < kHopFrames; ++t) {
    const float ramp = std::min(static_cast<float>(std::min(t + 1, kHopFrames - t)) / kRampFrames, 1.0F);
    taper[t] = ramp * ramp * (3 - 2 * ramp);
  }
  return taper;
}();

float conjugate(float x) { return x; }
std::complex<float> conjugate(std::complex<float> z) { return std::conj(z); }

/// Levinson's recursion. It stops at the order where rounding would make the filter unstable.
template <class Number>
Lags levinson(auto correlation, float floor) {
  std::array<Number, kPredictorOrder + 1> taps{1};
  float error = 1 + floor;
  for (std::size_t order = 1; order < taps.size(); ++order) {
    Number missed = 0;
    for (std::size_t k = 0; k < order; ++k) missed += taps[k] * correlation(order - k);
    const Number reflection = -missed / error;
    if (!(std::norm(reflection) < 1)) break;
    for (std::size_t k = 0; k <= order / 2; ++k) {
      const Number low = taps[k];
      const Number high = taps[order - k];
      taps[k] = low + reflection * conjugate(high);
      taps[order - k] = high + reflection * conjugate(low);
    }
    error *= 1 - std::norm(reflection);
  }
  Lags parts;
  for (std::size_t k = 0; k < taps.size(); ++k) {
    parts[0][k] = std::real(taps[k]);
    parts[1][k] = std::imag(taps[k]);
  }
  return parts;
}

/// sums[m] += gain times the sum of a[k] b[k + m].
void add_correlation(const Taps& a, const Taps& b, float gain, Taps& sums) {
  std::array<float, 2 * kPadding> padded{};
  std::ranges::copy(b, padded.begin());
  Taps products{};
  for (std::size_t k = 0; k < a.size(); ++k) {
    for (std::size_t m = 0; m < products.size(); ++m) products[m] += a[k] * padded[k + m];
  }
  for (std::size_t m = 0; m < products.size(); ++m) sums[m] += gain * products[m];
}

void add_scaled(const float* x, float gain, float* sums, std::size_t count = kHopFrames) {
  for (std::size_t t = 0; t < count; ++t) sums[t] += gain * x[t];
}

}  // namespace

Lags Predictor::measure(Rows<const float> y, Matrix<float>& work) noexcept {
  const std::size_t parts = complex_ ? 2 : 1;
  for (std::size_t p = 0; p < parts; ++p)
    std::transform(kTaper.begin(), kTaper.end(), y[p], work[p], std::multiplies());
  Lags lags{};
  for (std::size_t now = 0; now < parts; ++now) {
    for (std::size_t past = 0; past < parts; ++past) {
      Taps sums;
      kernels().lag_products(work[now], work[past], kHopFrames, sums);
      add_scaled(sums.data(), now < past ? -1 : 1, lags[now ^ past].data(), sums.size());
    }
  }
  if (!(lags[0][0] > 1e-34F)) return {Taps{1}};
  const float scale = 1 / lags[0][0];
  hops_ = std::min(hops_ + 1, kPooledHops);
  for (std::size_t p = 0; p < parts; ++p) {
    for (float& lag : lags[p]) lag *= scale;
    for (std::size_t k = 0; k < lags[p].size(); ++k) pooled_[p][k] += (lags[p][k] - pooled_[p][k]) / hops_;
  }
  coloured_ = (redundancy() - 1) / 2 > kLeastColour + 2.5F * kPredictorOrder / (kHopFrames * hops_);
  return lags;
}

float Predictor::redundancy() const noexcept {
  return std::max(2 * kernels().dot(pooled_[0].data(), pooled_[0].data(), sizeof(Lags) / sizeof(float)) - 1,
                  1.0F);
}

void Predictor::fit(float floor) noexcept {
  taps_ = response_ = {Taps{1}};
  if (!coloured_) return;
  const auto real = [this](std::size_t k) { return pooled_[0][k]; };
  const auto complex = [this](std::size_t k) { return std::complex(pooled_[0][k], pooled_[1][k]); };
  taps_ = complex_ ? levinson<std::complex<float>>(complex, floor) : levinson<float>(real, floor);
  response_ = {};
  const std::size_t parts = complex_ ? 2 : 1;
  for (std::size_t a = 0; a < parts; ++a) {
    for (std::size_t b = 0; b < parts; ++b)
      add_correlation(taps_[a], taps_[b], a > b ? -2 : 2, response_[a ^ b]);
  }
  response_[0][0] /= 2;
}

void Predictor::whiten(Rows<const float> y, Rows<float> error, Matrix<float>& work) const noexcept {
  for (std::size_t p = 0; p < (complex_ ? 2 : 1); ++p) {
    if (!coloured_) {
      std::copy_n(y[p], kHopFrames, error[p]);
      continue;
    }
    kernels().filter(taps_[0], -1, y[p], error[p], kHopFrames);
    if (complex_) {
      kernels().filter(taps_[1], -1, y[1 - p], work[0], kHopFrames);
      add_scaled(work[0], p == 0 ? -1 : 1, error[p]);
    }
    std::fill_n(error[p], kPredictorOrder, 0.0F);
  }
}

void Predictor::add_transposed(Rows<const float> x, float gain, Rows<float> sums,
                               Matrix<float>& work) const noexcept {
  const std::size_t parts = complex_ ? 2 : 1;
  for (std::size_t p = 0; p < parts; ++p) {
    if (!coloured_) add_scaled(x[p], gain, sums[p]);
    for (std::size_t tap_part = 0; tap_part < parts && coloured_; ++tap_part) {
      kernels().filter(taps_[tap_part], 1, x[p ^ tap_part], work[0], kHopFrames);
      add_scaled(work[0], p == 1 && tap_part == 1 ? -gain : gain, sums[p]);
    }
  }
}

}  // namespace gaussline
