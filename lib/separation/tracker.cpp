#include "separation/tracker.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"
#include "separation/input_screen.hpp"

namespace gaussline {
namespace {

/// Each hop, so that the bound can follow noise that grows.
constexpr float kNoiseBoundRise = 1.005F;
/// Predictors and levels are floored this many times above the bound on the noise.
constexpr float kPredictorNoiseMargin = 60;
constexpr float kLevelNoiseMargin = 10;
/// Of the output's usual power, so that no one hop outweighs all the rest.
constexpr float kLevelFloor = 1e-3F;
/// A hop within this factor of the usual power is taken at the usual level.
constexpr float kSoundLevelSlack = 1.5F;
constexpr float kSlowLevelSlack = 300.0F;
/// A slow stream is oversampled and revisited. A kernel sized for all its frames would fit false minima.
constexpr float kSlowFramesPerIndependent = 64;
constexpr double kLeastCurvatureRatio = 1.05F;

/// Outputs start at unit power. Beyond these bounds the float sums would overflow or vanish.
constexpr float kLoudestPower = 1e12F;
constexpr float kFaintestPower = 1e-24F;
/// The scores and curvatures need a few hops before they can steer.
constexpr std::size_t kVisitsBeforeSteering = 3;
constexpr std::size_t kLevelMemoryHops = 64;

/// A running mean that one burst cannot carry away.
void follow(float& usual, float now, float share) { usual += share * (std::min(now, 100 * usual) - usual); }

}  // namespace

Tracker::Tracker(std::size_t outputs, bool sound)
    : sound_(sound),
      outputs_(outputs),
      powers_(outputs, 1),
      curvature_(outputs, outputs),
      gradient_(outputs, outputs),
      step_(outputs, outputs),
      scores_(outputs, kHopFrames),
      work_(2, kHopFrames),
      covariances_(outputs, kPadding),
      responses_(outputs, kPadding),
      weights_(outputs),
      heard_(outputs),
      hop_powers_(outputs) {}

void Tracker::restart() noexcept {
  std::ranges::fill(outputs_, Output{});
  std::ranges::fill(powers_, 1.0F);
  curvature_.clear();
  memory_hops_ = noise_bound_ = 0;
  visits_ = 0;
}

void Tracker::expect_noise(const Unmixing& unmixing) noexcept {
  for (Output& output : outputs_) output.noise_gain = 0;
  for (std::size_t c = 0; c < unmixing.filters().columns(); ++c) {
    double power = 0;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      power += unmixing.patterns()[i][c] * unmixing.patterns()[i][c] * powers_[i];
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      outputs_[i].noise_gain +=
          static_cast<float>(power * unmixing.filters()[i][c] * unmixing.filters()[i][c]);
    }
  }
}

bool Tracker::observe(const Matrix<float>& y, bool unseen, float memory_hops) noexcept {
  const std::size_t size = outputs_.size();
  float loudest = 0;
  float loudest_ratio = 0;

  for (std::size_t i = 0; i < size; ++i) {
    const std::array<float, 4> sums = kernels().power_sums(y[i], kHopFrames);
    const float power = hop_powers_[i] = sums[1] / kHopFrames;
    if (!(power < kLoudestPower)) return false;
    if (unseen && power > 0) outputs_[i].pause.observe(power, sums[3] / kHopFrames, powers_[i]);
    loudest = std::max(loudest, power);
    loudest_ratio = std::max(loudest_ratio, power / powers_[i]);
  }
  if (loudest < kFaintestPower) return false;

  const float memory = std::max(1.0F, std::min(memory_hops_ + kMemoryGrowth, memory_hops));
  const float keep = memory_hops_ > 0 ? (memory - 1) / memory_hops_ : 0;
  memory_hops_ = memory;
  // While every output is white, an occasional look at the spectra is enough.
  const bool measure_spectra = sound_ ? coloured() || visits_ < 8 || visits_ % 4 == 0 : unseen;
  ++visits_;
  if (unseen) noise_bound_ *= kNoiseBoundRise;

  for (std::size_t i = 0; i < size; ++i) {
    Output& output = outputs_[i];
    const float power = hop_powers_[i];
    follow_spectrum(i, y[i], measure_spectra);
    output.frames *= keep;
    const bool paused = unseen && output.pause.paused();
    heard_[i] = paused ? 0 : 1;
    score_output(i, y[i], unseen, !paused && power > 1e-4F * powers_[i] * std::min(loudest_ratio, 1.0F));
    if (paused) std::ranges::fill(covariances_.row(i), 0.0F);
  }

  dots(gradient_, scores_, y);
  for (std::size_t i = 0; i < size; ++i) {
    const float weight = weights_[i];
    float* const gradient = gradient_[i];
    float* const curvature = curvature_[i];
    const float* const heard = heard_.data();
    // What is known of a paused source is neither added to nor forgotten.
    for (std::size_t j = 0; j < size; ++j) gradient[j] *= weight * heard[j];
    for (std::size_t j = 0; j < size; ++j) curvature[j] *= 1 - heard[j] * (1 - keep);
    gradient_[i][i] = 0;
  }
  add_dots(curvature_, responses_, covariances_);
  return true;
}

void Tracker::follow_spectrum(std::size_t i, const float* y, bool measure) noexcept {
  Output& output = outputs_[i];
  const float power = hop_powers_[i];
  const Taps lags = measure ? autocorrelation(y, work_[0]) : Taps{1};
  for (std::size_t k = 0; k < lags.size(); ++k) covariances_[i][k] = power * lags[k];
  if (!measure || power == 0) return;
  output.predictor.pool(lags);
  if (sound_)
    output.predictor.fit(std::min(1e3F, kPredictorNoiseMargin * noise_bound_ * output.noise_gain / power));
}

void Tracker::score_output(std::size_t i, const float* y, bool unseen, bool sounding) noexcept {
  Output& output = outputs_[i];
  const Predictor& predictor = output.predictor;
  const float* const residual = predictor.residual(y, work_[0]);
  const std::size_t first = predictor.history();
  const auto frames = static_cast<float>(kHopFrames - first);
  const float now =
      predictor.active() ? kernels().dot(residual, residual, kHopFrames) / frames : hop_powers_[i];
  if (now < kFaintestPower / 1e6F) {
    std::ranges::fill(scores_.row(i), 0.0F);
    std::ranges::fill(responses_.row(i), 0.0F);
    weights_[i] = 0;
    return;
  }
  const float noise_gain = output.noise_gain * predictor.response()[0];
  if (noise_gain > 0 && (noise_bound_ == 0 || now < noise_bound_ * noise_gain))
    noise_bound_ = now / noise_gain;

  float& usual = output.residual_power;
  if (usual == 0) usual = now;
  // Chance alone moves a steady source's level, and dividing by that would blur its shape.
  const float slack = sound_ ? kSoundLevelSlack : kSlowLevelSlack;
  const float bounded = std::clamp(usual, now / slack, now * slack);
  const float level_squared = sound_ && bounded != usual ? now : bounded;
  const float floor = kLevelFloor * usual + kLevelNoiseMargin * noise_bound_ * noise_gain;
  const float trust = level_squared / (level_squared + floor);
  if (sounding) {
    const float share = 1 / static_cast<float>(std::min(visits_, kLevelMemoryHops));
    follow(powers_[i], hop_powers_[i], share / 2);
    follow(usual, now, share);
  }

  const float inverse_level = 1 / std::sqrt(level_squared);
  float* const psi = predictor.active() ? work_[1] : scores_[i];
  std::fill_n(psi, first, 0.0F);
  const float novelty = sound_ ? 1 : 1 / kSlowFramesPerIndependent;
  output.score.score(residual + first, inverse_level, psi + first, kHopFrames - first, unseen ? novelty : 0);
  // Filtering the score backwards saves filtering every other output forwards.
  if (predictor.active()) kernels().filter(predictor.taps(), 1, psi, scores_[i], kHopFrames);
  weights_[i] = trust * inverse_level;
  const float curvature = trust * frames * output.score.information() / level_squared;
  for (std::size_t k = 0; k < kPadding; ++k) responses_[i][k] = curvature * predictor.response()[k];
  output.frames += trust * frames;
}

Matrix<float>& Tracker::solve() noexcept {
  step_.clear();
  if (visits_ <= kVisitsBeforeSteering) return step_;
  const double least_product = kLeastCurvatureRatio * kLeastCurvatureRatio;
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
      step_[i][j] = static_cast<float>((h_ji * gradient_[i][j] - frames_i * gradient_[j][i]) * inverse);
      step_[j][i] = static_cast<float>((h_ij * gradient_[j][i] - frames_j * gradient_[i][j]) * inverse);
    }
  }
  return step_;
}

std::size_t Tracker::pausing() const noexcept {
  return std::ranges::count_if(outputs_, [](const Output& output) { return output.pause.may_have_paused(); });
}

bool Tracker::coloured() const noexcept {
  return std::ranges::any_of(outputs_, [](const Output& output) { return output.predictor.coloured(); });
}

void Tracker::serialize(Archive& archive) {
  for (Output& output : outputs_) {
    archive(output.score, output.predictor, output.pause, output.residual_power, output.noise_gain,
            output.frames);
  }
  archive(powers_, curvature_, memory_hops_, visits_, noise_bound_);
}

}  // namespace gaussline
