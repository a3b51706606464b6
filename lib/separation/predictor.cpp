#include "separation/predictor.hpp"

#include <algorithm>

#include "base/tune.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kOrder = kPredictorOrder;

constexpr std::size_t at(std::size_t k, std::size_t l) { return k * (k + 1) / 2 + l; }
static_assert(at(kOrder, kOrder) < kPadding);

/// mean y[t - k] y[t - l] over the predicted frames, exactly: with a gain of 30 dB the edges matter.
LagTriangle mean_lag_products(const float* y) {
  Taps sums;
  kernels().lag_products(y, kHopFrames, sums);
  LagTriangle products{};
  for (std::size_t lag = 0; lag <= kOrder; ++lag) {
    float sum = sums[lag];
    for (std::size_t t = lag; t < kOrder; ++t) sum -= y[t] * y[t - lag];
    for (std::size_t l = 0; l + lag <= kOrder; ++l) {
      if (l > 0) sum += y[kOrder - l] * y[kOrder - l - lag] - y[kHopFrames - l] * y[kHopFrames - l - lag];
      products[at(l + lag, l)] = sum / kPredictedFrames;
    }
  }
  return products;
}

/// Least squares, as if white noise of power `floor` were added. Returns the error power with that noise.
double solve(const LagTriangle& products, double floor, Taps& taps) {
  std::array<std::array<double, kOrder + 1>, kOrder + 1> m{};
  for (std::size_t k = 0; k <= kOrder; ++k) {
    for (std::size_t l = 0; l <= k; ++l) m[k][l] = products[at(k, l)];
    m[k][k] += floor;
  }
  // Eliminates the lags from the last; row k is left as lag k's regression on those before it.
  for (std::size_t k = kOrder; k > 0; --k) {
    const double inverse_pivot = 1 / m[k][k];
    for (std::size_t i = k; i-- > 0;) {
      const double factor = m[k][i] * inverse_pivot;
      for (std::size_t j = 0; j <= i; ++j) m[i][j] -= factor * m[k][j];
      m[k][i] = factor;
    }
  }
  for (std::size_t k = 1; k <= kOrder; ++k) {
    double sum = 0;
    for (std::size_t l = 0; l < k; ++l) sum -= m[k][l] * taps[l];
    taps[k] = static_cast<float>(sum);
  }
  return m[0][0];
}

}  // namespace

Predictor::Predictor(const float* y, bool predict) noexcept : lag_products(mean_lag_products(y)) {
  const float power = residual_power = lag_products[0];
  float explained = 0;
  for (std::size_t k = 1; k <= kOrder; ++k)
    explained += lag_products[at(k, 0)] / power * lag_products[at(k, 0)];
  if (!predict || !(explained > TUNE(GATE, 0.12F) * power)) return;

  Taps fitted{1};
  if (!(solve(lag_products, TUNE(LOAD, 1e-3F) * power, fitted) > 0)) return;
  taps = fitted;
  active = true;
  residual_power = 0;
  for (std::size_t k = 0; k <= kOrder; ++k) {
    for (std::size_t l = 0; l <= k; ++l) {
      tap_products[at(k, l)] = (k == l ? 1.0F : 2.0F) * taps[k] * taps[l];
      residual_power += tap_products[at(k, l)] * lag_products[at(k, l)];
    }
  }
  residual_power = std::max(residual_power, 1e-5F * power);  // below this the sum above is rounding
}

const float* Predictor::residual(const float* y, float* work) const noexcept {
  if (active) kernels().filter(taps, -1, y, work, kHopFrames);
  return (active ? work : y) + kPredictorOrder;
}

}  // namespace gaussline
