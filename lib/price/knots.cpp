#include "price/knots.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "marginal/normal.hpp"

namespace gaussline {
namespace {

/// A knot moves if the widest interval is this many times as wide as the gap that it would leave.
constexpr double kKnotImbalance = 1.15;

void span_extent(Knots& knots, const Extent& extent) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const double range = static_cast<double>(extent.most) - extent.least;
  const auto beyond = [&](float end, double ranges) {
    return static_cast<float>(std::clamp(end + ranges * range, -kLargest, kLargest));
  };
  const bool low_fits = knots.front() <= extent.least && knots.front() >= beyond(extent.least, -0.5);
  const bool high_fits = knots.back() >= extent.most && knots.back() <= beyond(extent.most, 0.5);
  const float low = low_fits ? knots.front() : beyond(extent.least, -0.125);
  const float high = high_fits ? knots.back() : beyond(extent.most, 0.125);
  for (float& knot : knots) knot = std::clamp(knot, low, high);
  knots.front() = low;
  knots.back() = high;
}

}  // namespace

KnotPlace place_among(const Knots& knots, double value) noexcept {
  const auto interval = static_cast<std::size_t>(std::lower_bound(knots.begin() + 1, knots.end() - 1, value) -
                                                 (knots.begin() + 1));
  const double width = static_cast<double>(knots[interval + 1]) - knots[interval];
  return {interval, width > 0 ? std::clamp((value - knots[interval]) / width, 0.0, 1.0) : 0};
}

void adapt_knots(Knots& knots, const Marginal& marginal, const Extent& extent) noexcept {
  span_extent(knots, extent);
  if (!marginal.ready()) return;
  const auto measure = [&](float knot) {
    return normal_cdf(marginal.forward(std::clamp(knot, extent.least, extent.most)) / 2);
  };
  std::array<double, kKnots> at{};
  std::ranges::transform(knots, at.begin(), measure);
  for (std::size_t moves = 0; moves < 2 * kKnots; ++moves) {
    std::size_t widest = 0;
    std::size_t spare = 1;
    for (std::size_t k = 1; k + 1 < kKnots; ++k) {
      if (at[k + 1] - at[k] > at[widest + 1] - at[widest]) widest = k;
      if (at[k + 1] - at[k - 1] < at[spare + 1] - at[spare - 1]) spare = k;
    }
    if (!(at[widest + 1] - at[widest] > kKnotImbalance * (at[spare + 1] - at[spare - 1]))) return;
    const auto knot =
        static_cast<float>(marginal.inverse(2 * normal_quantile((at[widest] + at[widest + 1]) / 2)));
    if (!(knot > knots[widest] && knot < knots[widest + 1])) return;
    knots[spare] = knot;
    at[spare] = measure(knot);
    std::ranges::sort(knots);
    std::ranges::sort(at);
  }
}

}  // namespace gaussline
