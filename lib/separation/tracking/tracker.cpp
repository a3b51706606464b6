#include "separation/tracking/tracker.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr double kLeastCurvatureRatio = 1.05F;
/// The scores and curvatures need a few hops before they can steer.
constexpr std::size_t kVisitsBeforeSteering = 3;
constexpr std::size_t kWarmingVisits = 16;

}  // namespace

Tracker::Tracker(const Plan& plan)
    : scorer_(plan),
      curvature_(plan.outputs, plan.outputs),
      frames_(plan.outputs),
      gradient_(plan.outputs, plan.outputs),
      step_(plan.outputs, plan.outputs) {}

void Tracker::restart() noexcept {
  scorer_.restart();
  curvature_.clear();
  std::ranges::fill(frames_, 0.0F);
  memory_hops_ = 0;
  warming_ = false;
}

bool Tracker::observe(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept {
  const ScoredHop* const scored = scorer_.score(hop, unseen);
  if (scored == nullptr) return false;
  const float memory = std::max(1.0F, std::min(memory_hops_ + kMemoryGrowth, memory_hops));
  accumulate(*scored, memory_hops_ > 0 ? (memory - 1) / memory_hops_ : 0);
  memory_hops_ = memory;
  if (warming_ && scorer_.visits() >= kWarmingVisits) {
    const float scale = std::max(memory_hops / memory, 1.0F);
    curvature_.fill([&](std::size_t i, std::size_t j) { return scale * curvature_[i][j]; });
    for (float& frames : frames_) frames *= scale;
    memory_hops_ *= scale;
    warming_ = false;
  }
  if (!scorer_.pairs().empty()) pool_pairs();
  return true;
}

void Tracker::accumulate(const ScoredHop& hop, float keep) noexcept {
  dots(gradient_, hop.scores, *hop.outputs);
  const std::size_t size = frames_.size();
  for (std::size_t i = 0; i < size; ++i) {
    const float weight = hop.weights[i];
    float* const gradient = gradient_[i];
    float* const curvature = curvature_[i];
    const float* const heard = hop.heard.data();
    // What is known of a paused source is neither added to nor forgotten.
    for (std::size_t j = 0; j < size; ++j) gradient[j] *= weight * heard[j];
    for (std::size_t j = 0; j < size; ++j) curvature[j] *= 1 - heard[j] * (1 - keep);
    gradient_[i][i] = 0;
    frames_[i] = keep * frames_[i] + hop.frames[i];
  }
  add_dots(curvature_, hop.responses, hop.covariances);
}

void Tracker::pool_pairs() noexcept {
  make_complex(gradient_);
  make_complex(curvature_, 1.0F);
  for (std::size_t i = 0; i < frames_.size(); i += 2) {
    gradient_[i][i + 1] = gradient_[i + 1][i] = 0;
    frames_[i] = frames_[i + 1] = (frames_[i] + frames_[i + 1]) / 2;
  }
}

void Tracker::turn_step_back() noexcept {
  const std::vector<ComplexOutput>& pairs = scorer_.pairs();
  for (std::size_t a = 0; a < pairs.size(); ++a) {
    for (std::size_t b = 0; b < pairs.size(); ++b) {
      const float angle = pairs[a].angle - pairs[b].angle;
      if (angle != 0)
        turn_phase(step_[2 * a] + 2 * b, step_[2 * a + 1] + 2 * b, 2, std::cos(angle), std::sin(angle));
    }
  }
}

Matrix<float>& Tracker::solve() noexcept {
  step_.clear();
  if (warming_ || scorer_.visits() <= kVisitsBeforeSteering) return step_;
  const double least_product = kLeastCurvatureRatio * kLeastCurvatureRatio;
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double frames_i = frames_[i];
      const double frames_j = frames_[j];
      double h_ij = curvature_[i][j];
      double h_ji = curvature_[j][i];
      if (!(h_ij > 0 && h_ji > 0)) continue;
      // Two Gaussians leave their rotation open, and the pair's matrix singular.
      if (const double least = least_product * frames_i * frames_j; h_ij * h_ji < least) {
        const double lift = std::sqrt(least / (h_ij * h_ji));
        h_ij *= lift;
        h_ji *= lift;
      }
      const double inverse = 1 / (h_ij * h_ji - frames_i * frames_j);
      step_[i][j] = static_cast<float>((h_ji * gradient_[i][j] - frames_i * gradient_[j][i]) * inverse);
      step_[j][i] = static_cast<float>((h_ij * gradient_[j][i] - frames_j * gradient_[i][j]) * inverse);
    }
  }
  turn_step_back();
  return step_;
}

}  // namespace gaussline
