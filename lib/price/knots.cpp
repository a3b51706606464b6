#include "price/knots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "marginal/normal.hpp"

namespace gaussline {
namespace {

/// A knot moves if the widest interval is this many times as wide as the gap that it would leave.
constexpr double kKnotImbalance = 1.15;
constexpr double kKnotSpread = 2;
/// As near zero as leaves an interval's inverse width finite.
constexpr float kBesideZero = 0x1p-124F;

using Measures = std::array<double, kKnots>;

/// The inner knot that would leave the narrowest gap, other than those pinned at zero.
std::size_t least_needed(const Knots& knots, const Measures& at) {
  std::size_t spare = 1;
  double narrowest = 2;
  for (std::size_t k = 1; k + 1 < kKnots; ++k) {
    const bool pinned = std::abs(knots[k]) <= kBesideZero && knots[k] != knots[k - 1];
    if (pinned || !(at[k + 1] - at[k - 1] < narrowest)) continue;
    narrowest = at[k + 1] - at[k - 1];
    spare = k;
  }
  return spare;
}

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
    return normal_cdf(marginal.forward(std::clamp(knot, extent.least, extent.most)) / kKnotSpread);
  };
  Measures at{};
  std::ranges::transform(knots, at.begin(), measure);
  const auto move_knot = [&](std::size_t spare, float knot) {
    knots[spare] = knot;
    at[spare] = measure(knot);
    std::ranges::sort(knots);
    std::ranges::sort(at);
  };
  for (const float pin : {-kBesideZero, 0.0F, kBesideZero}) {
    const bool crosses_zero = extent.least < -kBesideZero && extent.most > kBesideZero;
    if (crosses_zero && !std::ranges::binary_search(knots, pin)) move_knot(least_needed(knots, at), pin);
  }
  for (std::size_t moves = 0; moves < 2 * kKnots; ++moves) {
    std::size_t widest = 0;
    for (std::size_t k = 1; k + 1 < kKnots; ++k) {
      if (at[k + 1] - at[k] > at[widest + 1] - at[widest]) widest = k;
    }
    const std::size_t spare = least_needed(knots, at);
    if (!(at[widest + 1] - at[widest] > kKnotImbalance * (at[spare + 1] - at[spare - 1]))) return;
    const auto knot = static_cast<float>(
        marginal.inverse(kKnotSpread * normal_quantile((at[widest] + at[widest + 1]) / 2)));
    if (!(knot > knots[widest] && knot < knots[widest + 1])) return;
    move_knot(spare, knot);
  }
}

}  // namespace gaussline
