#include "separation/learning/velocity.hpp"

namespace gaussline {
namespace {

/// Beta over alpha: a damping ratio of 0.8.
constexpr float kVelocityGain = 0.4F;
/// How long V has to prove itself, in memories.
constexpr float kProbation = 3;
/// V^2 over its chance value. True drift reaches hundreds; a one-off correction mistaken for it does not.
constexpr float kLeastSignificance = 20;
/// A hop.
constexpr float kUnheardFading = 0.1F;

}  // namespace

void Velocity::start() noexcept {
  hops_since_drift_ = 0;
  running_ = true;
}

void Velocity::stop() noexcept {
  velocity_.clear();
  chance_.clear();
  hops_since_drift_ = 0;
  running_ = false;
}

void Velocity::lead(Matrix<float>& step, std::span<const float> heard, float memory_hops) noexcept {
  if (!running_) return;
  const float gain = kVelocityGain / memory_hops;
  const float keep = 1 - 2 / memory_hops;
  float significance = 0;
  float pairs = 0;
  for (std::size_t i = 0; i < step.rows(); ++i) {
    for (std::size_t j = 0; j < step.columns(); ++j) {
      const float change = gain * step[i][j];
      const float velocity = velocity_[i][j] =
          (1 - (1 - heard[j]) * kUnheardFading) * velocity_[i][j] + change;
      const float chance = chance_[i][j] = keep * chance_[i][j] + change * change;
      step[i][j] += velocity;
      if (!(chance > 0)) continue;
      significance += velocity * velocity / chance;
      ++pairs;
    }
  }
  if (++hops_since_drift_ > kProbation * memory_hops && !(significance > kLeastSignificance * pairs)) stop();
}

}  // namespace gaussline
