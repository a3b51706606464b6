#include <algorithm>
#include <cmath>
#include <numeric>

#include "live/meters/monitors.hpp"

namespace gaussline {

CurveMatch match_curve(const SensorCurve& learned, std::span<const double> values,
                       std::span<const double> readings) {
  CurveMatch match;
  for (const double reading : readings)
    match.values.push_back(learned.straighten(static_cast<float>(reading)));
  const auto mean = [](std::span<const double> all) {
    return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
  };
  const double true_mean = mean(values);
  const double learned_mean = mean(match.values);
  double product = 0;
  double learned_power = 0;
  double true_power = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    product += (match.values[k] - learned_mean) * (values[k] - true_mean);
    learned_power += std::pow(match.values[k] - learned_mean, 2);
    true_power += std::pow(values[k] - true_mean, 2);
  }
  const double gain = learned_power > 0 ? product / learned_power : 0;
  for (double& value : match.values) value = true_mean + gain * (value - learned_mean);
  match.error = std::sqrt(std::max(0.0, 1 - gain * product / true_power));
  return match;
}

}  // namespace gaussline
