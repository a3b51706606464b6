#include "gaussline/exact_parzen.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/require.hpp"
#include "marginal/normal.hpp"

namespace gaussline {
namespace {

/// J and its first two derivatives in log h.
struct Likelihood {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

Likelihood likelihood_at(std::span<const double> samples, double size) {
  const auto count = static_cast<double>(samples.size());
  const double inverse_size = 1 / size;
  Likelihood sum;
  for (const double& held_out : samples) {
    const auto squared_distance = [&](const double& other) {
      const double distance = (other - held_out) * inverse_size;
      return &other == &held_out ? std::numeric_limits<double>::infinity() : distance * distance;
    };
    // Weights relative to the nearest neighbour's do not underflow.
    double nearest = std::numeric_limits<double>::infinity();
    for (const double& other : samples) nearest = std::min(nearest, squared_distance(other));
    double mass = 0;
    double first = 0;
    double second = 0;
    for (const double& other : samples) {
      const double q = squared_distance(other);
      if (q - nearest > 80) continue;
      const double weight = std::exp((nearest - q) / 2);
      mass += weight;
      first += weight * q;
      second += weight * q * q;
    }
    const double mean = first / mass;
    sum.value += std::log(mass / (count - 1) * inverse_size) + normal_log_density(std::sqrt(nearest));
    sum.slope += mean - 1;
    sum.curvature += second / mass - mean * mean - 2 * mean;
  }
  return {sum.value / count, sum.slope / count, sum.curvature / count};
}

}  // namespace

double leave_one_out_likelihood(std::span<const double> samples, double kernel_size) {
  require(samples.size() >= 2 && kernel_size > 0,
          "the likelihood needs two samples and a positive kernel size");
  return likelihood_at(samples, kernel_size).value;
}

double leave_one_out_kernel_size(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double variance = 0;
  for (const double x : samples) variance += (x - mean) * (x - mean) / count;
  require(std::isfinite(variance) && variance > 0, "a kernel size needs finite samples that vary");

  double size = 1.06 * std::sqrt(variance) * std::pow(count, -0.2);
  double longest_step = 0.5;
  double last_step = 0;
  for (int iteration = 0; iteration < 60; ++iteration) {
    const Likelihood here = likelihood_at(samples, size);
    if (here.slope * last_step < 0) longest_step = std::abs(last_step) / 2;  // the summit has been passed
    last_step = std::clamp(here.slope / std::max(-here.curvature, 1e-9), -longest_step, longest_step);
    size *= std::exp(last_step);
    if (std::abs(last_step) < 1e-4) break;
  }
  return size;
}

}  // namespace gaussline
