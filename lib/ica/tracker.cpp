#include "ica/tracker.hpp"

#include <algorithm>
#include <cmath>

#include "ica/complex_form.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr double kLeastCurvatureRatio = 1.05F;
/// The scores and curvatures need a few hops before they can steer.
constexpr std::size_t kVisitsBeforeSteering = 3;
constexpr std::size_t kWarmingVisits = 16;

}  // namespace

Tracker::Tracker(const SourcePriors& priors)
    : model_(priors),
      curvature_(priors.outputs, priors.outputs),
      frames_(priors.outputs),
      gradient_(priors.outputs, priors.outputs),
      hop_curvature_(priors.outputs, priors.outputs),
      step_(priors.outputs, priors.outputs) {}

void Tracker::restart() noexcept {
  model_.restart();
  curvature_.clear();
  std::ranges::fill(frames_, 0.0F);
  memory_hops_ = 0;
  warming_ = false;
}

bool Tracker::observe(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept {
  const ScoredHop* const scored = model_.score(hop, unseen, memory_hops);
  if (scored == nullptr) return false;
  const float memory = std::max(1.0F, std::min(memory_hops_ + kMemoryGrowth, memory_hops));
  accumulate(*scored, memory_hops_ > 0 ? (memory - 1) / memory_hops_ : 0);
  memory_hops_ = memory;
  if (warming_ && model_.visits() >= kWarmingVisits) {
    const float scale = std::max(memory_hops / memory, 1.0F);
    curvature_.fill([&](std::size_t i, std::size_t j) { return scale * curvature_[i][j]; });
    for (float& frames : frames_) frames *= scale;
    memory_hops_ *= scale;
    warming_ = false;
  }
  return true;
}

void Tracker::accumulate(const ScoredHop& hop, float keep) noexcept {
  dots(gradient_, hop.scores, *hop.outputs);
  dots(hop_curvature_, hop.responses, hop.covariances);
  const std::size_t size = frames_.size();
  for (std::size_t i = 0; i < size; ++i) {
    float* const gradient = gradient_[i];
    const float weight = hop.weights[i];
    const float* const heard = hop.heard.data();
    for (std::size_t j = 0; j < size; ++j) gradient[j] *= weight * heard[j];
    gradient[i] = 0;
    frames_[i] = frames_[i] * (1 - heard[i] * (1 - keep)) + hop.frames[i];
  }
  if (!model_.pairs().empty()) pool_pairs();
  const float per_hop = 1 / std::max(memory_hops_, 1.0F);
  for (std::size_t i = 0; i < size; ++i) {
    float* const curvature = curvature_[i];
    float* const added = hop_curvature_[i];
    const float* const heard = hop.heard.data();
    // What is known of a source that has paused is neither added to nor forgotten.
    for (std::size_t j = 0; j < size; ++j) {
      const float usual = curvature[j] * per_hop;
      curvature[j] += heard[j] * (added[j] - (1 - keep) * curvature[j]);
      added[j] = std::max(added[j], usual);
    }
  }
  heard_ = std::ranges::max(hop.heard);
}

void Tracker::pool_pairs() noexcept {
  make_complex(gradient_);
  make_complex(hop_curvature_, 1.0F);
  for (std::size_t i = 0; i < frames_.size(); i += 2) {
    gradient_[i][i + 1] = gradient_[i + 1][i] = 0;
    frames_[i] = frames_[i + 1] = (frames_[i] + frames_[i + 1]) / 2;
  }
}

void Tracker::turn_step_back() noexcept {
  const std::vector<ComplexOutput>& pairs = model_.pairs();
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
  if (warming_ || model_.visits() <= kVisitsBeforeSteering) return step_;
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

void Tracker::serialize(Archive& kept, Archive* scratch) {
  model_.serialize(kept, scratch);
  if (scratch != nullptr) return (*scratch)(curvature_, frames_, memory_hops_, warming_);
  warming_ = true;
}

}  // namespace gaussline
