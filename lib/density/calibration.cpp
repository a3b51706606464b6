#include "density/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "base/median.hpp"
#include "density/marginal_fit.hpp"
#include "density/scorer.hpp"
#include "kernels/kernels.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kFewestSurprises = 16;
constexpr float kLowestDeviate = -12;

}  // namespace

float glitch_surprise(std::span<const float> surprises) {
  std::vector<float> finite(surprises.begin(), surprises.end());
  std::erase_if(finite, [](float surprise) { return !std::isfinite(surprise); });
  if (finite.size() < kFewestSurprises) return std::numeric_limits<float>::infinity();
  const float one_in_100 = order_statistic(finite, finite.size() - 2 - finite.size() / 100);
  const float one_in_10 = order_statistic(finite, finite.size() - 2 - finite.size() / 10);
  constexpr float kDecadesBeyond = 5;
  return one_in_100 + kDecadesBeyond * std::max(one_in_100 - one_in_10, std::numbers::ln10_v<float>);
}

bool Calibration::fit(std::span<float> surprises) noexcept {
  const auto end = std::remove_if(surprises.begin(), surprises.end(),
                                  [](float surprise) { return !std::isfinite(surprise); });
  const std::span<float> roots = surprises.first(end - surprises.begin());
  if (roots.size() < kFewestSurprises) return false;
  least_ = kernels().extent(roots.data(), roots.size()).least;
  for (float& root : roots) root = std::sqrt(root - least_);
  fit_marginal(roots, MapForm::kShrunk, {}, map_);
  limit_upper_tail(map_, std::numbers::sqrt2_v<float>);
  return true;
}

void Calibration::deviates(const float* surprises, std::size_t count, float* deviates) const noexcept {
  for (std::size_t t = 0; t < count; ++t) deviates[t] = std::sqrt(std::max(surprises[t] - least_, 0.0F));
  RunValues log_slopes;
  if (kernels().map_cells(map_, deviates, count, deviates, log_slopes.data()) && ready()) return;
  for (std::size_t t = 0; t < count; ++t) {
    if (std::isnan(log_slopes[t])) deviates[t] = kLowestDeviate;
  }
}

}  // namespace gaussline::joint
