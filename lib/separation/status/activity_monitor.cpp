#include "separation/status/activity_monitor.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kActivityFrames = 128;
/// In the output's usual power: a hop this faint has half a say.
constexpr float kFaintShare = 0.1F;
constexpr double kLeastSay = 0.1;
constexpr float kMostHops = 2048;
// In excess of a Gaussian's: an output counts as flat if it is near a single tone, or slow and near a few.
constexpr double kToneKurtosis = -1.25;
constexpr double kSlowFlatKurtosis = -0.4;
constexpr float kSlowStepShare = 0.003F;
/// The variance of |y| over that of y, for a tone.
constexpr float kFlatSizeVariance = 0.19F;

}  // namespace

ActivityMonitor::ActivityMonitor(std::size_t outputs)
    : sizes_(outputs),
      step_powers_(outputs),
      sums_(outputs, outputs),
      squares_(outputs, outputs),
      weights_(outputs, outputs),
      activities_(outputs, kActivityFrames),
      products_(outputs, outputs),
      says_(outputs) {}

void ActivityMonitor::reset() noexcept {
  std::ranges::fill(sizes_, 0.0F);
  std::ranges::fill(step_powers_, 0.0F);
  sums_.clear();
  squares_.clear();
  weights_.clear();
  hops_ = 0;
}

void ActivityMonitor::add(std::size_t output, const float* y, float mean, float variance,
                          double excess_kurtosis) noexcept {
  float* const activity = activities_[output];
  const auto measure = [activity](auto size_at) {
    for (std::size_t t = 0; t < kActivityFrames; ++t) activity[t] = std::abs(size_at(t));
    const std::array<float, 4> sums = kernels().power_sums(activity, kActivityFrames);
    return std::pair{sums[0] / kActivityFrames, sums[1] / kActivityFrames};
  };
  const auto sample_at = [y, mean](std::size_t t) { return y[t] - mean; };
  const auto [size, power] = measure(sample_at);
  const auto [step, step_power] = measure([y](std::size_t t) { return y[t + 1] - y[t]; });
  const float share = 1 / std::min(hops_ + 1, kMostHops);
  float& usual_step_power = step_powers_[output];
  sizes_[output] += share * (size - sizes_[output]);
  usual_step_power += share * (step_power - usual_step_power);

  float centre = step;
  float spread = step_power - step * step;
  float say = std::min(power / (power + kFaintShare * variance),
                       step_power / (step_power + kFaintShare * usual_step_power));
  if (excess_kurtosis < (usual_step_power < kSlowStepShare * variance ? kSlowFlatKurtosis : kToneKurtosis)) {
    measure(sample_at);
    centre = sizes_[output];
    spread = kFlatSizeVariance * variance;
    say = 1;
  }
  const bool usable = spread > 0 && say > 0;
  says_[output] = usable ? say : 0;
  const float scale = usable ? 1 / std::sqrt(spread * kActivityFrames) : 0;
  for (std::size_t t = 0; t < kActivityFrames; ++t) activity[t] = (activity[t] - centre) * scale;
}

void ActivityMonitor::end_hop() noexcept {
  hops_ = std::min(hops_ + 1, kMostHops);
  const float share = 1 / hops_;
  const std::size_t size = says_.size();
  products_.clear();
  products<float>().add_dots(products_, activities_, activities_, size, kActivityFrames, size, true);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const float weight = says_[i] * says_[j];
      const float weighted = weight * std::clamp(products_[i][j], -1.0F, 1.0F);
      sums_[i][j] += share * (weighted - sums_[i][j]);
      squares_[i][j] += share * (weighted * weighted - squares_[i][j]);
      weights_[i][j] += share * (weight - weights_[i][j]);
    }
  }
}

double ActivityMonitor::dependence(std::size_t i, std::size_t j) const noexcept {
  if (i < j) std::swap(i, j);
  const double errors = 2 + 32 / (hops_ + 16);  // few hops give a poor idea of the standard error itself
  const double beyond_chance = std::abs(sums_[i][j]) - errors * std::sqrt(squares_[i][j] / hops_);
  // Sources that never sound together leave nothing to go by.
  return beyond_chance > 0 ? std::min(3 * beyond_chance / (weights_[i][j] + kLeastSay), 1.0) : 0;
}

}  // namespace gaussline
