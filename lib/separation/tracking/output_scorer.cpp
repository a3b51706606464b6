#include "separation/tracking/output_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "dsp/input_screen.hpp"

namespace gaussline {
namespace {

/// Each hop, so that the bound can follow noise that grows.
constexpr float kNoiseBoundRise = 1.005F;
/// Predictors and levels are floored this many times above the bound on the noise.
constexpr float kPredictorNoiseMargin = 60;
constexpr float kLevelNoiseMargin = 10;
/// Of the output's usual power, so that no one hop outweighs all the rest.
constexpr float kLevelFloor = 1e-3F;
constexpr float kPairFloor = 0.01F;
/// An output is clear if it is this far above the floor that the noise sets, or has this much of its usual
/// power.
constexpr float kClearOverFloor = 3;
constexpr float kClearShare = 0.3F;
/// A hop within this factor of the usual power is taken at the usual level.
constexpr float kSoundLevelSlack = 1.5F;
constexpr float kSlowLevelSlack = 300.0F;
/// A slow stream is oversampled and revisited. A kernel sized for all its frames would fit false minima.
constexpr float kSlowFramesPerIndependent = 64;

/// Outputs start at unit power. Beyond these bounds the float sums would overflow or vanish.
constexpr float kLoudestPower = 1e12F;
constexpr float kFaintestPower = 1e-24F;
constexpr std::size_t kLevelMemoryHops = 64;

/// A running mean that one burst cannot carry away.
void follow(float& usual, float now, float share) { usual += share * (std::min(now, 100 * usual) - usual); }

}  // namespace

ScoredHop::ScoredHop(std::size_t size)
    : scores(size, kHopFrames),
      weights(size),
      responses(size, kPadding),
      covariances(size, kPadding),
      frames(size),
      heard(size) {}

OutputScorer::OutputScorer(const Plan& plan)
    : sound_(plan.sound && plan.known.empty()),
      predicts_(plan.predicts),
      known_(plan.known.begin(), plan.known.end()),
      pairs_(plan.complex ? plan.outputs / 2 : 0),
      outputs_(plan.outputs),
      powers_(plan.outputs, 1),
      hop_(plan.outputs),
      work_(2, kHopFrames),
      aligned_(2 * pairs_.size(), kHopFrames),
      hop_powers_(plan.outputs),
      clear_(plan.outputs) {}

void OutputScorer::restart() noexcept {
  std::ranges::fill(outputs_, Output{});
  std::ranges::fill(pairs_, ComplexOutput{});
  std::ranges::fill(powers_, 1.0F);
  noise_bound_ = 0;
  visits_ = 0;
}

void OutputScorer::expect_noise(const Unmixing& unmixing) noexcept {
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

const ScoredHop* OutputScorer::score(const Matrix<float>& hop, bool unseen) noexcept {
  const Matrix<float>& y = pairs_.empty() ? hop : align(hop);
  const std::size_t size = outputs_.size();
  float loudest = 0;
  float loudest_ratio = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::array<float, 4> sums = kernels().power_sums(y[i], kHopFrames);
    const float power = hop_powers_[i] = sums[1] / kHopFrames;
    if (!(power < kLoudestPower)) return nullptr;
    if (unseen && power > 0) outputs_[i].pause.observe(power, sums[3] / kHopFrames, powers_[i]);
    if (predicts_) outputs_[i].flatness.observe(power, sums[3] / kHopFrames);
    // A non-circular source leaves only noise in Q, which is no pause.
    if (!pairs_.empty() && i % 2 == 1) outputs_[i].pause = outputs_[i - 1].pause;
    loudest = std::max(loudest, power);
    loudest_ratio = std::max(loudest_ratio, power / powers_[i]);
  }
  if (loudest < kFaintestPower) return nullptr;

  // While every output is white, an occasional look at the spectra is enough.
  const bool measure_spectra =
      predicts_ ? coloured() || visits_ < 8 || visits_ % 4 == 0 : unseen && (!sound_ || visits_ % 8 == 0);
  ++visits_;
  if (unseen) noise_bound_ *= kNoiseBoundRise;
  for (std::size_t i = 0; i < size; ++i) {
    follow_spectrum(i, y[i], measure_spectra);
    weigh_output(i, y, unseen, loudest_ratio);
  }
  for (std::size_t i = 0; i < 2 * pairs_.size(); i += 2)
    powers_[i] = powers_[i + 1] = (powers_[i] + powers_[i + 1]) / 2;
  hop_.outputs = &y;
  return &hop_;
}

void OutputScorer::weigh_output(std::size_t i, const Matrix<float>& y, bool unseen,
                                float loudest_ratio) noexcept {
  const float power = pairs_.empty() ? hop_powers_[i] : hop_powers_[i] + hop_powers_[partner(i)];
  const bool paused = unseen && outputs_[i].pause.paused();
  hop_.heard[i] = paused ? 0 : 1;
  clear_[i] = 1;
  const bool sounding = !paused && power > 1e-4F * powers_[i] * std::min(loudest_ratio, 1.0F);
  if (pairs_.empty() || !pairs_[i / 2].circular) {
    score_output(i, y[i], unseen, sounding);
  } else if (i % 2 == 1) {
    score_envelope(i - 1, y, unseen, sounding);
  }
  if (paused) std::ranges::fill(hop_.covariances.row(i), 0.0F);
}

const Matrix<float>& OutputScorer::align(const Matrix<float>& y) noexcept {
  aligned_ = y;
  const float share = 1 / static_cast<float>(std::min(visits_ + 1, kLevelMemoryHops));
  for (std::size_t k = 0; k < pairs_.size(); ++k)
    pairs_[k].align(aligned_[2 * k], aligned_[2 * k + 1], share);
  return aligned_;
}

void OutputScorer::follow_spectrum(std::size_t i, const float* y, bool measure) noexcept {
  Output& output = outputs_[i];
  const float power = hop_powers_[i];
  const Taps lags = measure ? autocorrelation(y, work_[0]) : Taps{1};
  for (std::size_t k = 0; k < lags.size(); ++k) hop_.covariances[i][k] = power * lags[k];
  if (!measure || power == 0) return;
  output.predictor.pool(lags);
  output.score.set_white(predicts_ && !output.predictor.coloured());
  // The level of the prediction error says nothing about that of the output itself.
  if (predicts_ && output.slow() == output.predictor.active() && output.predictor.coloured())
    output.residual_power = 0;
  if (output.slow()) {
    output.predictor.bypass();
  } else if (predicts_) {
    output.predictor.fit(std::min(1e3F, kPredictorNoiseMargin * noise_bound_ * output.noise_gain / power));
  }
}

void OutputScorer::score_output(std::size_t i, const float* y, bool unseen, bool sounding) noexcept {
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
  if (noise_gain > 0 && !output.slow() && (noise_bound_ == 0 || now < noise_bound_ * noise_gain))
    noise_bound_ = now / noise_gain;

  // An empty Q would count for so much that I, which is pooled with it, could no longer move.
  const float floor =
      pairs_.empty() ? kLevelNoiseMargin * noise_bound_ * noise_gain : kPairFloor * powers_[i];
  clear_[i] = predicts_ && now < kClearOverFloor * floor && hop_powers_[i] < kClearShare * powers_[i] ? 0 : 1;
  const auto [level_squared, trust] = follow_level(i, now, floor, sounding);

  const float inverse_level = 1 / std::sqrt(level_squared);
  float* const psi = predictor.active() ? work_[1] : hop_.scores[i];
  std::fill_n(psi, first, 0.0F);
  ScoreEstimator& score = known_.empty() ? output.score : known_[i];
  score.score(residual + first, inverse_level, psi + first, kHopFrames - first, novelty(i, unseen));
  // Filtering the score backwards saves filtering every other output forwards.
  if (predictor.active()) kernels().filter(predictor.taps(), 1, psi, hop_.scores[i], kHopFrames);
  hop_.weights[i] = trust * inverse_level;
  const float curvature = trust * frames * score.information() / level_squared;
  for (std::size_t k = 0; k < kPadding; ++k) hop_.responses[i][k] = curvature * predictor.response()[k];
  hop_.frames[i] = trust * frames;
}

void OutputScorer::score_envelope(std::size_t i, const Matrix<float>& y, bool unseen,
                                  bool sounding) noexcept {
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
  score.weigh(envelope, 1 / std::sqrt(level_squared), w, kHopFrames, novelty(i, unseen));
  for (const std::size_t part : {i, i + 1}) {
    std::transform(w, w + kHopFrames, y[part], hop_.scores[part], std::multiplies());
    hop_.weights[part] = trust / level_squared;
    hop_.responses[part][0] = hop_.weights[part] * kHopFrames * score.information();
    hop_.frames[part] = trust * kHopFrames;
  }
}

OutputScorer::Level OutputScorer::follow_level(std::size_t i, float now, float noise_floor,
                                               bool sounding) noexcept {
  float& usual = outputs_[i].residual_power;
  if (usual == 0) usual = now;
  // Chance alone moves a steady source's level, and dividing by that would blur its shape.
  const bool swells = sound_ && !outputs_[i].slow();  // Music is flat too for as long as it holds a note.
  const float slack = swells ? kSoundLevelSlack : kSlowLevelSlack;
  const float bounded = std::clamp(usual, now / slack, now * slack);
  const float level_squared = swells && bounded != usual ? now : bounded;
  const float floor = kLevelFloor * usual + noise_floor;
  const float trust = level_squared / (level_squared + floor);
  if (sounding) {
    const float share = 1 / static_cast<float>(std::min(visits_, kLevelMemoryHops));
    follow(powers_[i], hop_powers_[i], share / 2);
    follow(usual, now, share);
  }
  return {level_squared, trust};
}

float OutputScorer::novelty(std::size_t i, bool unseen) const noexcept {
  if (!unseen) return 0;
  return sound_ && !outputs_[i].slow() ? 1 : 1 / kSlowFramesPerIndependent;
}

void OutputScorer::ignore(std::size_t i) noexcept {
  std::ranges::fill(hop_.scores.row(i), 0.0F);
  std::ranges::fill(hop_.responses.row(i), 0.0F);
  hop_.weights[i] = hop_.frames[i] = 0;
}

std::size_t OutputScorer::pausing() const noexcept {
  return std::ranges::count_if(outputs_, [](const Output& output) { return output.pause.may_have_paused(); });
}

bool OutputScorer::coloured() const noexcept {
  return std::ranges::any_of(outputs_, [](const Output& output) { return output.predictor.coloured(); });
}

bool OutputScorer::slow() const noexcept { return !sound_ || std::ranges::any_of(outputs_, &Output::slow); }

void OutputScorer::serialize(Archive& kept, Archive* scratch) {
  kept(powers_);
  if (scratch == nullptr) return;
  Archive& archive = *scratch;
  for (Output& output : outputs_) {
    archive(output.score, output.predictor, output.pause, output.flatness, output.residual_power,
            output.noise_gain);
  }
  archive(visits_, noise_bound_, pairs_);
}

}  // namespace gaussline
