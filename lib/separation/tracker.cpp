#include "separation/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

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

Tracker::Tracker(const Plan& plan)
    : sound_(plan.sound && plan.known.empty()),
      predicts_(plan.predicts),
      known_(plan.known.begin(), plan.known.end()),
      pairs_(plan.complex ? plan.outputs / 2 : 0),
      outputs_(plan.outputs),
      powers_(plan.outputs, 1),
      curvature_(plan.outputs, plan.outputs),
      gradient_(plan.outputs, plan.outputs),
      step_(plan.outputs, plan.outputs),
      scores_(plan.outputs, kHopFrames),
      work_(2, kHopFrames),
      aligned_(2 * pairs_.size(), kHopFrames),
      covariances_(plan.outputs, kPadding),
      responses_(plan.outputs, kPadding),
      weights_(plan.outputs),
      heard_(plan.outputs),
      hop_powers_(plan.outputs) {}

void Tracker::restart() noexcept {
  std::ranges::fill(outputs_, Output{});
  std::ranges::fill(pairs_, ComplexOutput{});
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

bool Tracker::observe(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept {
  const Matrix<float>& y = pairs_.empty() ? hop : align(hop);
  const std::size_t size = outputs_.size();
  float loudest = 0;
  float loudest_ratio = 0;

  for (std::size_t i = 0; i < size; ++i) {
    const std::array<float, 4> sums = kernels().power_sums(y[i], kHopFrames);
    const float power = hop_powers_[i] = sums[1] / kHopFrames;
    if (!(power < kLoudestPower)) return false;
    if (unseen && power > 0) outputs_[i].pause.observe(power, sums[3] / kHopFrames, powers_[i]);
    // A non-circular source leaves only noise in Q, which is no pause.
    if (!pairs_.empty() && i % 2 == 1) outputs_[i].pause = outputs_[i - 1].pause;
    loudest = std::max(loudest, power);
    loudest_ratio = std::max(loudest_ratio, power / powers_[i]);
  }
  if (loudest < kFaintestPower) return false;

  const float memory = std::max(1.0F, std::min(memory_hops_ + kMemoryGrowth, memory_hops));
  const float keep = memory_hops_ > 0 ? (memory - 1) / memory_hops_ : 0;
  memory_hops_ = memory;
  // While every output is white, an occasional look at the spectra is enough.
  const bool measure_spectra =
      predicts_ ? coloured() || visits_ < 8 || visits_ % 4 == 0 : unseen && (!sound_ || visits_ % 8 == 0);
  ++visits_;
  if (unseen) noise_bound_ *= kNoiseBoundRise;

  for (std::size_t i = 0; i < size; ++i) {
    follow_spectrum(i, y[i], measure_spectra);
    outputs_[i].frames *= keep;
    weigh_output(i, y, unseen, loudest_ratio);
  }

  accumulate(y, keep);
  return true;
}

void Tracker::weigh_output(std::size_t i, const Matrix<float>& y, bool unseen, float loudest_ratio) noexcept {
  const float power = pairs_.empty() ? hop_powers_[i] : hop_powers_[i] + hop_powers_[partner(i)];
  const bool paused = unseen && outputs_[i].pause.paused();
  heard_[i] = paused ? 0 : 1;
  const bool sounding = !paused && power > 1e-4F * powers_[i] * std::min(loudest_ratio, 1.0F);
  if (pairs_.empty() || !pairs_[i / 2].circular) {
    score_output(i, y[i], unseen, sounding);
  } else if (i % 2 == 1) {
    score_envelope(i - 1, y, unseen, sounding);
  }
  if (paused) std::ranges::fill(covariances_.row(i), 0.0F);
}

void Tracker::accumulate(const Matrix<float>& y, float keep) noexcept {
  dots(gradient_, scores_, y);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const float weight = weights_[i];
    float* const gradient = gradient_[i];
    float* const curvature = curvature_[i];
    const float* const heard = heard_.data();
    // What is known of a paused source is neither added to nor forgotten.
    for (std::size_t j = 0; j < outputs_.size(); ++j) gradient[j] *= weight * heard[j];
    for (std::size_t j = 0; j < outputs_.size(); ++j) curvature[j] *= 1 - heard[j] * (1 - keep);
    gradient_[i][i] = 0;
  }
  add_dots(curvature_, responses_, covariances_);
  if (!pairs_.empty()) pool_pairs();
}

const Matrix<float>& Tracker::align(const Matrix<float>& y) noexcept {
  aligned_ = y;
  const float share = 1 / static_cast<float>(std::min(visits_ + 1, kLevelMemoryHops));
  for (std::size_t k = 0; k < pairs_.size(); ++k)
    pairs_[k].align(aligned_[2 * k], aligned_[2 * k + 1], share);
  return aligned_;
}

void Tracker::pool_pairs() noexcept {
  make_complex(gradient_);
  make_complex(curvature_, 1.0F);
  for (std::size_t i = 0; i < outputs_.size(); i += 2) {
    gradient_[i][i + 1] = gradient_[i + 1][i] = 0;
    powers_[i] = powers_[i + 1] = (powers_[i] + powers_[i + 1]) / 2;
    outputs_[i].frames = outputs_[i + 1].frames = (outputs_[i].frames + outputs_[i + 1].frames) / 2;
  }
}

void Tracker::turn_step_back() noexcept {
  for (std::size_t a = 0; a < pairs_.size(); ++a) {
    for (std::size_t b = 0; b < pairs_.size(); ++b) {
      const float angle = pairs_[a].angle - pairs_[b].angle;
      if (angle != 0)
        turn_phase(step_[2 * a] + 2 * b, step_[2 * a + 1] + 2 * b, 2, std::cos(angle), std::sin(angle));
    }
  }
}

void Tracker::follow_spectrum(std::size_t i, const float* y, bool measure) noexcept {
  Output& output = outputs_[i];
  const float power = hop_powers_[i];
  const Taps lags = measure ? autocorrelation(y, work_[0]) : Taps{1};
  for (std::size_t k = 0; k < lags.size(); ++k) covariances_[i][k] = power * lags[k];
  if (!measure || power == 0) return;
  output.predictor.pool(lags);
  if (predicts_)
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
    ignore(i);
    return;
  }
  const float noise_gain = output.noise_gain * predictor.response()[0];
  if (noise_gain > 0 && (noise_bound_ == 0 || now < noise_bound_ * noise_gain))
    noise_bound_ = now / noise_gain;

  const auto [level_squared, trust] =
      follow_level(i, now, kLevelNoiseMargin * noise_bound_ * noise_gain, sounding);

  const float inverse_level = 1 / std::sqrt(level_squared);
  float* const psi = predictor.active() ? work_[1] : scores_[i];
  std::fill_n(psi, first, 0.0F);
  ScoreEstimator& score = known_.empty() ? output.score : known_[i];
  score.score(residual + first, inverse_level, psi + first, kHopFrames - first, novelty(unseen));
  // Filtering the score backwards saves filtering every other output forwards.
  if (predictor.active()) kernels().filter(predictor.taps(), 1, psi, scores_[i], kHopFrames);
  weights_[i] = trust * inverse_level;
  const float curvature = trust * frames * score.information() / level_squared;
  for (std::size_t k = 0; k < kPadding; ++k) responses_[i][k] = curvature * predictor.response()[k];
  output.frames += trust * frames;
}

void Tracker::score_envelope(std::size_t i, const Matrix<float>& y, bool unseen, bool sounding) noexcept {
  const float now = (hop_powers_[i] + hop_powers_[i + 1]) / 2;
  if (now < kFaintestPower / 1e6F) {
    ignore(i);
    ignore(i + 1);
    return;
  }
  float* const envelope = work_[0];
  float* const w = work_[1];
  for (std::size_t t = 0; t < kHopFrames; ++t)
    envelope[t] = std::sqrt(y[i][t] * y[i][t] + y[i + 1][t] * y[i + 1][t]);
  outputs_[i + 1].residual_power = outputs_[i].residual_power;
  follow_level(i + 1, now, 0, sounding);
  const auto [level_squared, trust] = follow_level(i, now, 0, sounding);
  EnvelopeScore& score = pairs_[i / 2].envelope;
  score.weigh(envelope, 1 / std::sqrt(level_squared), w, kHopFrames, novelty(unseen));
  for (const std::size_t part : {i, i + 1}) {
    std::transform(w, w + kHopFrames, y[part], scores_[part], std::multiplies());
    weights_[part] = trust / level_squared;
    responses_[part][0] = weights_[part] * kHopFrames * score.information();
    outputs_[part].frames += trust * kHopFrames;
  }
}

Tracker::Level Tracker::follow_level(std::size_t i, float now, float noise_floor, bool sounding) noexcept {
  float& usual = outputs_[i].residual_power;
  if (usual == 0) usual = now;
  // Chance alone moves a steady source's level, and dividing by that would blur its shape.
  const float slack = sound_ ? kSoundLevelSlack : kSlowLevelSlack;
  const float bounded = std::clamp(usual, now / slack, now * slack);
  const float level_squared = sound_ && bounded != usual ? now : bounded;
  const float floor = kLevelFloor * usual + noise_floor;
  const float trust = level_squared / (level_squared + floor);
  if (sounding) {
    const float share = 1 / static_cast<float>(std::min(visits_, kLevelMemoryHops));
    follow(powers_[i], hop_powers_[i], share / 2);
    follow(usual, now, share);
  }
  return {level_squared, trust};
}

float Tracker::novelty(bool unseen) const noexcept {
  if (!unseen) return 0;
  return sound_ ? 1 : 1 / kSlowFramesPerIndependent;
}

void Tracker::ignore(std::size_t i) noexcept {
  std::ranges::fill(scores_.row(i), 0.0F);
  std::ranges::fill(responses_.row(i), 0.0F);
  weights_[i] = 0;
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
  turn_step_back();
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
  archive(powers_, curvature_, memory_hops_, visits_, noise_bound_, pairs_);
}

}  // namespace gaussline
