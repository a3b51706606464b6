// Data whose density is known, and measures of p-values.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "gaussline/density.hpp"
#include "support/signals.hpp"

namespace gaussline::test {

inline constexpr float kGap = std::numeric_limits<float>::quiet_NaN();

/// Unit Gaussians, each correlated with the one before by `rho`.
inline Signal gaussian_chain(std::size_t channels, std::size_t frames, double rho, Random& random) {
  Signal x(channels, frames);
  for (std::size_t t = 0; t < frames; ++t) {
    double value = random.normal();
    for (std::size_t c = 0; c < channels; ++c) {
      x[c][t] = static_cast<float>(value);
      value = rho * value + std::sqrt(1 - rho * rho) * random.normal();
    }
  }
  return x;
}

/// log N(x; mean, variance)
inline double gaussian_log(double x, double mean, double variance) {
  return -(x - mean) * (x - mean) / (2 * variance) - std::log(2 * std::numbers::pi * variance) / 2;
}

/// Of radius 1 and width 0.1.
inline Signal noisy_ring(std::size_t frames, Random& random) {
  Signal x(2, frames);
  for (std::size_t t = 0; t < frames; ++t) {
    const auto point = std::polar(1 + 0.1 * random.normal(), 2 * std::numbers::pi * random.uniform());
    x[0][t] = static_cast<float>(point.real());
    x[1][t] = static_cast<float>(point.imag());
  }
  return x;
}

inline Density fitted(DensityConfig config, const Signal& x) {
  config.channels = x.channels;
  Density density(config);
  density.fit(x.view());
  return density;
}

inline Signal scores_of(Density& density, const Signal& x) {
  return through(density, x, Density::kFirstBlame + x.channels);
}

inline double share_under(std::span<const float> p_values, double level) {
  const auto count = std::ranges::count_if(p_values, [&](float p) { return p < level; });
  return static_cast<double>(count) / static_cast<double>(p_values.size());
}

/// Kolmogorov and Smirnov's, at every hundredth.
inline double distance_from_uniform(std::span<const float> p_values) {
  double distance = 0;
  for (int k = 1; k < 100; ++k)
    distance = std::max(distance, std::abs(share_under(p_values, k / 100.0) - k / 100.0));
  return distance;
}

}  // namespace gaussline::test
