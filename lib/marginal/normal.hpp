// The standard normal distribution, in double precision.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

namespace gaussline {

inline double normal_log_density(double y) noexcept { return -0.5 * y * y - 0.9189385332046727; }
inline double normal_pdf(double y) noexcept { return std::exp(normal_log_density(y)); }
inline double normal_cdf(double y) noexcept { return 0.5 * std::erfc(-y / std::numbers::sqrt2); }

/// Infinite at 0 and 1, NaN beyond them.
inline double normal_quantile(double probability) noexcept {
  const double tail = std::fmin(probability, 1 - probability);
  if (tail == 0) return std::copysign(std::numeric_limits<double>::infinity(), probability - 0.5);
  // Newton's method on log cdf, which is concave, so it closes in from this start without overshooting.
  const double log_tail = std::log(tail);
  double y = -std::sqrt(-2 * std::log(2 * tail));
  for (int iteration = 0; iteration < 6; ++iteration) {
    const double cdf = normal_cdf(y);
    y -= (std::log(cdf) - log_tail) * cdf / normal_pdf(y);
  }
  return std::copysign(y, probability - 0.5);
}

}  // namespace gaussline
