// A float keeps a small signal on a large offset only if the offset is taken off first.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace gaussline {

/// The median of these finite values if it is over `large` of their median deviations, or else 0.
inline double large_offset(std::vector<double> values, double large) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  const double median = *middle;
  for (double& value : values) value = std::abs(value - median);
  std::erase(values, 0.0);  // Ties say nothing of how fine the steps are.
  if (values.empty()) return std::abs(median) > large ? median : 0;
  const auto deviation = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, deviation);
  return std::abs(median) > large * *deviation ? median : 0;
}

}  // namespace gaussline
