#include "separation/tracker.hpp"

#include <algorithm>
#include <cmath>

#include "base/tune.hpp"
#include "kernels/products.hpp"
#include "separation/predictor.hpp"

namespace gaussline {
namespace {

/// Outputs start at unit power. Beyond these bounds the float sums would overflow or vanish.
constexpr float kLoudestPower = 1e12F;
constexpr float kFaintestPower = 1e-24F;
/// The scores and curvatures need a few hops before they can steer.
constexpr std::size_t kVisitsBeforeSteering = 3;
constexpr float kLongestStep = 0.4F;

/// Follows a power, but neither a burst nor a silence.
void follow(float& usual, float now, float share) { usual += share * (std::min(now, 100 * usual) - usual); }

}  // namespace

Tracker::Tracker(std::size_t outputs, bool sound)
    : sound_(sound),
      outputs_(outputs),
      curvature_(outputs, outputs),
      gradient_(outputs, outputs),
      step_(outputs, outputs),
      scores_(outputs, kHopFrames),
      work_(2, kHopFrames),
      lag_products_(outputs, kPadding),
      tap_products_(outputs, kPadding),
      weights_(outputs) {}

void Tracker::restart() noexcept {
  std::ranges::fill(outputs_, Output{});
  curvature_.clear();
  memory_hops_ = 0;
  visits_ = 0;
}

bool Tracker::observe(const Matrix<float>& y, bool unseen, float memory_hops) noexcept {
  const std::size_t size = outputs_.size();
  float loudest = 0;
  float loudest_ratio = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const float power = kernels().dot(y[i], y[i], kHopFrames) / kHopFrames;
    if (!(power < kLoudestPower)) return false;
    loudest = std::max(loudest, power);
    loudest_ratio = std::max(loudest_ratio, power / outputs_[i].power);
  }
  if (loudest < kFaintestPower) return false;

  const float memory = std::max(1.0F, std::min(memory_hops_ + TUNE(GROW, 0.67F), memory_hops));
  const float keep = memory_hops_ > 0 ? (memory - 1) / memory_hops_ : 0;
  memory_hops_ = memory;
  visits_ = std::min<std::size_t>(visits_ + 1, TUNE(LVLMEM, 64));
  const float share = 1 / static_cast<float>(visits_);
  const float slack = sound_ ? TUNE(SLACK, 1.5F) : TUNE(SLOWSLACK, 30.0F);

  for (std::size_t i = 0; i < size; ++i) {
    Output& output = outputs_[i];
    const Predictor predictor(y[i], sound_);
    const float power = predictor.lag_products[0];
    const float now = predictor.residual_power;
    std::ranges::copy(predictor.lag_products, lag_products_[i]);
    output.frames *= keep;
    if (now < kFaintestPower / 1e6F) {
      std::ranges::fill(scores_.row(i), 0.0F);
      std::ranges::fill(tap_products_.row(i), 0.0F);
      weights_[i] = 0;
      continue;
    }
    if (output.residual_power == 0) output.residual_power = now;
    // Chance alone moves a steady source's level, and dividing by that would blur its shape.
    const float level_squared = std::clamp(output.residual_power, now / slack, now * slack);
    const float trust = level_squared / (level_squared + TUNE(FLOOR, 1e-3F) * output.residual_power);
    if (power > 1e-4F * output.power * std::min(loudest_ratio, 1.0F)) {
      follow(output.power, power, share / 2);
      follow(output.residual_power, now, share);
    }

    const float inverse_level = 1 / std::sqrt(level_squared);
    float* const psi = predictor.active ? work_[1] : scores_[i];
    std::fill_n(psi, kPredictorOrder, 0.0F);
    output.score.score(predictor.residual(y[i], work_[0]), inverse_level, psi + kPredictorOrder,
                       kPredictedFrames, unseen);
    // Filtering the score backwards saves filtering every other output forwards.
    if (predictor.active) kernels().filter(predictor.taps, 1, psi, scores_[i], kHopFrames);
    weights_[i] = trust * inverse_level;
    const float curvature = trust * kPredictedFrames * output.score.information() / level_squared;
    for (std::size_t k = 0; k < kPadding; ++k) tap_products_[i][k] = curvature * predictor.tap_products[k];
    output.frames += trust * kPredictedFrames;
  }

  dots(gradient_, scores_, y);
  for (std::size_t i = 0; i < size; ++i) {
    const float weight = weights_[i];
    for (float& element : gradient_.row(i)) element *= weight;
    for (float& element : curvature_.row(i)) element *= keep;
    gradient_[i][i] = 0;
  }
  add_dots(curvature_, tap_products_, lag_products_);
  return true;
}

float Tracker::solve() noexcept {
  step_.clear();
  if (visits_ <= kVisitsBeforeSteering) return 0;
  const double least_product = TUNE(REG, 1.05F) * TUNE(REG, 1.05F);
  double size_squared = 0;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double frames_i = outputs_[i].frames;
      const double frames_j = outputs_[j].frames;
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
      const double s_ij = (h_ji * gradient_[i][j] - frames_i * gradient_[j][i]) * inverse;
      const double s_ji = (h_ij * gradient_[j][i] - frames_j * gradient_[i][j]) * inverse;
      step_[i][j] = static_cast<float>(s_ij);
      step_[j][i] = static_cast<float>(s_ji);
      const float ratio = outputs_[j].power / outputs_[i].power;
      size_squared += s_ij * s_ij * ratio + s_ji * s_ji / ratio;
    }
  }
  const auto size = static_cast<float>(std::sqrt(size_squared));
  if (size <= kLongestStep) return size;
  const float shrink = kLongestStep / size;
  step_.fill([&](std::size_t i, std::size_t j) { return shrink > 0 ? shrink * step_[i][j] : 0; });
  return kLongestStep;
}

float Tracker::contrast(std::size_t i, std::size_t j) const noexcept {
  const float product = curvature_[i][j] / outputs_[i].frames * (curvature_[j][i] / outputs_[j].frames);
  return product > 1 ? std::sqrt(product) - 1 : 0;
}

void Tracker::serialize(Archive& archive) {
  for (Output& output : outputs_) archive(output.score, output.power, output.residual_power, output.frames);
  archive(curvature_, memory_hops_, visits_);
}

}  // namespace gaussline
