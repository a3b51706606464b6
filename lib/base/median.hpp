// Order statistics in linear time. Both reorder the values, of which there must be some, and none NaN.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace gaussline {

/// The value that has `rank` others below it.
auto order_statistic(std::ranges::random_access_range auto&& values, std::size_t rank) noexcept {
  const auto place = std::ranges::begin(values) + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, place);
  return *place;
}

/// Of an even count, the upper of the two in the middle.
auto median(std::ranges::random_access_range auto&& values) noexcept {
  return order_statistic(values, std::ranges::size(values) / 2);
}

}  // namespace gaussline
