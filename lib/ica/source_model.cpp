#include "ica/source_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/input_screen.hpp"

namespace gaussline {
namespace {

/// Of an output's usual power.
constexpr float kFloorShare = 1e-3F;
constexpr float kHighestFloorShare = 0.1F;
/// Rounding errors are not independent of faint samples, so they count for this many times their power.
constexpr float kRoundingWeight = 2;
/// The spectrum's share of the step. In sound it is the most; elsewhere it is half where the shapes' mean
/// Fisher information is `kTellingShape` above a Gaussian's, and less where they tell more.
constexpr float kMostSpectrumShare = 0.9F;
constexpr float kLeastSpectrumShare = 0.03F;
constexpr float kTellingShape = 0.04F;
/// A white hop's spectrum is only its level.
constexpr float kWhiteSpectrumShare = 0.5F;
/// A shape's entropy power, of a Gaussian's, and its Fisher information: no sharp shape may outweigh the
/// rest.
constexpr float kLeastEntropy = 0.3F;
constexpr float kMostInformation = 100;
constexpr float kMostErrorInformation = 10;
/// Of the hop's own power. It caps the prediction gain where floats would fail.
constexpr float kPredictorFloor = 1e-4F;
/// A hop that is louder than usual by more than this counts as only so loud, so that no burst outweighs the
/// rest.
constexpr float kLoudestHop = 5;
/// Within this factor of its usual power, a white hop's level tells nothing.
constexpr float kSteadyLevel = 1.5F;
/// Outputs start at unit power. Beyond these bounds the float sums would overflow or vanish.
constexpr float kLoudestPower = 1e12F;
constexpr float kFaintestPower = 1e-24F;
/// For what changes slowly in a source: its circularity, smoothness and persistence.
constexpr float kHabitHops = 64;

/// Less a unit Gaussian's, for samples of about this power with noise at the floor: entropy powers add.
double entropy(ScoreEstimator& shape, std::span<const float> x, float power, float floor) {
  if (!(power > 1e-6F * floor)) return std::log(floor) / 2;
  const double surprise = shape.surprise(x.data(), 1 / std::sqrt(power), x.size());
  const double share = std::exp(2 * surprise - 1) / (2 * std::numbers::pi);
  return std::log(power * std::max<double>(share, kLeastEntropy) + floor) / 2;
}

}  // namespace

ScoredHop::ScoredHop(std::size_t size, bool complex)
    : scores(size, kHopFrames),
      weights(size),
      responses(size, (complex ? 2 : 1) * Taps().size()),
      covariances(size, responses.columns()),
      frames(size),
      heard(size) {}

SourceModel::SourceModel(const SourcePriors& priors)
    : parts_(priors.complex ? 2 : 1),
      spectrum_weight_(priors.known.empty() ? 1 : 0),
      sound_(priors.sound),
      first_shapes_(priors.known.begin(), priors.known.end()),
      shapes_(priors.outputs),
      error_shapes_(priors.outputs),
      pairs_(priors.complex ? priors.outputs / 2 : 0),
      signals_(priors.outputs / parts_, Signal{Predictor(priors.complex)}),
      powers_(priors.outputs),
      floors_(priors.outputs),
      roundings_(priors.outputs),
      persistence_(priors.outputs),
      last_errors_(priors.outputs, kHopFrames),
      hop_(priors.outputs, priors.complex),
      hop_powers_(priors.outputs),
      aligned_(2 * pairs_.size(), kHopFrames),
      errors_(2, kHopFrames),
      psi_(2, kHopFrames),
      work_(Predictor::kWorkRows, kHopFrames) {
  restart();
}

void SourceModel::restart() noexcept {
  std::ranges::fill(error_shapes_, ScoreEstimator());
  std::ranges::copy(first_shapes_.empty() ? error_shapes_ : first_shapes_, shapes_.begin());
  std::ranges::fill(pairs_, ComplexOutput{});
  std::ranges::fill(signals_, Signal{Predictor(parts_ == 2)});
  forget_spectra();
  std::ranges::fill(powers_, 1.0F);
  std::ranges::fill(floors_, kFloorShare);
  std::ranges::fill(roundings_, 0.0F);
  std::ranges::fill(persistence_, 1.0F);
  visits_ = 0;
}

void SourceModel::restart(std::span<const float> powers, std::span<const float> floors) noexcept {
  restart();
  std::ranges::copy(powers, powers_.begin());
  std::ranges::copy(floors, floors_.begin());
}

void SourceModel::hear_rounding(const Matrix<float>& filters, const InputScreen& screen) noexcept {
  for (std::size_t i = 0; i < roundings_.size(); ++i) {
    float sum = 0;
    for (std::size_t c = 0; c < filters.columns(); ++c) {
      const float step = filters[i][c] * screen.channels()[c].quantum();
      sum += step * step;
    }
    roundings_[i] = kRoundingWeight * sum / 12;
  }
}

void SourceModel::forget_spectra() noexcept {
  for (Signal& each : signals_) each = {.predictor = Predictor(parts_ == 2)};
  last_errors_.clear();
}

float SourceModel::power_of(const Matrix<float>& y, std::size_t i) const noexcept {
  float sum = 0;
  for (std::size_t p = 0; p < parts_; ++p) sum += kernels().dot(y[i + p], y[i + p], kHopFrames);
  return sum / static_cast<float>(parts_ * kHopFrames);
}

const ScoredHop* SourceModel::score(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept {
  for (std::size_t i = 0; i < powers_.size(); i += parts_) {
    hop_powers_[i] = hop_powers_[i + parts_ - 1] = power_of(hop, i);
    if (!(hop_powers_[i] < kLoudestPower)) return nullptr;
  }
  if (std::ranges::max(hop_powers_) < kFaintestPower) return nullptr;
  const Matrix<float>& y = pairs_.empty() ? hop : align(hop);
  ++visits_;
  const float coloured_share = spectrum_weight_ * spectrum_share();
  const float share = 1 / std::min(static_cast<float>(visits_ + 4), std::max(2 * memory_hops, kHabitHops));
  for (std::size_t i = 0; i < powers_.size(); i += parts_) {
    const float power = hop_powers_[i];
    const float usual = powers_[i];
    hop_.heard[i] = hop_.heard[i + parts_ - 1] = power / (power + floors_[i]);
    follow_spectrum(i, y, unseen);
    const float spectrum =
        signal(i).predictor.coloured() ? coloured_share : std::min(kWhiteSpectrumShare, coloured_share);
    score_shape(i, y, 1 - spectrum, unseen ? 1 / signal(i).predictor.redundancy() : 0);
    const bool steady = power < kSteadyLevel * usual && usual < kSteadyLevel * power;
    if (spectrum_weight_ > 0 && (signal(i).predictor.coloured() || !steady))
      score_spectrum(i, y, spectrum, unseen);
    for (std::size_t p = i; p < i + parts_; ++p) {
      powers_[p] = std::max(usual + share * (std::min(power, kLoudestHop * usual) - usual), kFaintestPower);
      floors_[p] = std::clamp(roundings_[i], kFloorShare * powers_[p], kHighestFloorShare * powers_[p]);
    }
  }
  hop_.outputs = &y;
  return &hop_;
}

const Matrix<float>& SourceModel::align(const Matrix<float>& y) noexcept {
  aligned_ = y;
  const float share = 1 / std::min(static_cast<float>(visits_ + 1), kHabitHops);
  for (std::size_t k = 0; k < pairs_.size(); ++k)
    pairs_[k].align(aligned_[2 * k], aligned_[2 * k + 1], share);
  return aligned_;
}

void SourceModel::follow_spectrum(std::size_t i, const Matrix<float>& y, bool unseen) noexcept {
  Signal& own = signal(i);
  Lags lags{Taps{1}};
  // While a signal is white, an occasional look is enough.
  if (own.predictor.coloured() || own.measured_hops < 8 || visits_ % 4 == 0) {
    lags = own.predictor.measure(y.from(i, 0), work_);
    if (const float heard = hop_.heard[i]; unseen && heard > 0) {
      own.measured_hops = std::min(own.measured_hops + heard, kHabitHops);
      own.smoothness += heard / own.measured_hops * (std::hypot(lags[0][1], lags[1][1]) - own.smoothness);
    }
  }
  for (std::size_t p = i; p < i + parts_; ++p) {
    // The parts of a turned pair differ in power.
    const float power = pairs_.empty() ? hop_powers_[i] : kernels().dot(y[p], y[p], kHopFrames) / kHopFrames;
    for (std::size_t part = 0; part < parts_; ++part) {
      std::ranges::transform(lags[part], hop_.covariances[p] + part * Taps().size(),
                             [power](float lag) { return power * lag; });
    }
  }
}

float SourceModel::spectrum_share() const noexcept {
  if (sound_) return kMostSpectrumShare;
  float excess = 0;
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    const bool circular = !pairs_.empty() && pairs_[i / 2].circular;
    excess += (circular ? pairs_[i / 2].envelope.information() : shapes_[i].clarity() + 1) - 1;
  }
  excess /= static_cast<float>(shapes_.size());
  return std::clamp(kTellingShape / (kTellingShape + std::max(excess, 0.0F)), kLeastSpectrumShare,
                    kMostSpectrumShare);
}

float SourceModel::shape_power(std::size_t i) const noexcept {
  return std::max(powers_[i], hop_powers_[i] / kLoudestHop);
}

void SourceModel::score_shape(std::size_t i, const Matrix<float>& y, float weight, float novelty) noexcept {
  const float inverse_power = 1 / shape_power(i);
  const float inverse_level = std::sqrt(inverse_power);
  const bool circular = !pairs_.empty() && pairs_[i / 2].circular;
  float* const w = psi_[0];
  if (circular) {
    float* const envelope = work_[0];
    for (std::size_t t = 0; t < kHopFrames; ++t)
      envelope[t] = std::sqrt(y[i][t] * y[i][t] + y[i + 1][t] * y[i + 1][t]);
    pairs_[i / 2].envelope.weigh(envelope, inverse_level, w, kHopFrames, novelty);
  }
  for (std::size_t p = i; p < i + parts_; ++p) {
    if (circular) {
      std::transform(w, w + kHopFrames, y[p], hop_.scores[p], std::multiplies());
    } else {
      shapes_[p].set_white(!signal(i).predictor.coloured());
      shapes_[p].score(y[p], inverse_level, hop_.scores[p], kHopFrames, novelty);
    }
    const float information = circular ? pairs_[i / 2].envelope.information() : shapes_[p].information();
    hop_.weights[p] = weight * (circular ? inverse_power : inverse_level);
    std::ranges::fill(hop_.responses.row(p), 0.0F);
    hop_.responses[p][0] = weight * kHopFrames * inverse_power * std::min(information, kMostInformation);
    hop_.frames[p] = weight * kHopFrames * hop_.heard[p];
  }
}

SourceModel::Level SourceModel::predict(std::size_t i, const Matrix<float>& y) noexcept {
  Predictor& predictor = signal(i).predictor;
  predictor.fit(kPredictorFloor + std::min(floors_[i] / hop_powers_[i], 1e3F));
  predictor.whiten(y.from(i, 0), errors_, work_);
  const auto frames = static_cast<float>(kHopFrames - predictor.history());
  return {power_of(errors_, 0) * kHopFrames / frames, floors_[i] * predictor.response()[0][0]};
}

void SourceModel::score_spectrum(std::size_t i, const Matrix<float>& y, float share, bool unseen) noexcept {
  const Level level = predict(i, y);
  const Predictor& predictor = signal(i).predictor;
  if (!(level.power > 1e-6F * level.floor)) return;
  const std::size_t first = predictor.history();
  const float inverse_level = 1 / std::sqrt(level.power);
  const float weight = share * level.trust();
  const float frames = weight * static_cast<float>(kHopFrames - first);
  for (std::size_t p = 0; p < parts_; ++p) {
    ScoreEstimator& shape = error_shapes_[i + p];
    std::fill_n(psi_[p], first, 0.0F);
    shape.score(errors_[p] + first, inverse_level, psi_[p] + first, kHopFrames - first, unseen ? 1 : 0);
    std::fill_n(psi_[p] + kHopFrames, kPadding, 0.0F);
    const float curvature = frames * std::min(shape.information(), kMostErrorInformation) / level.power;
    for (std::size_t k = 0; k < hop_.responses.columns(); ++k)
      hop_.responses[i + p][k] += curvature * predictor.response()[k / Taps().size()][k % Taps().size()];
    hop_.frames[i + p] += frames;
  }
  // Filtering the score backwards saves filtering every other output forwards.
  predictor.add_transposed(psi_, weight * inverse_level / hop_.weights[i], hop_.scores.from(i, 0), work_);
  if (unseen) follow_persistence(i, level);
}

// Two hops of noise have a squared correlation of 1 / 256, and two of one tone 1 / 2.
void SourceModel::follow_persistence(std::size_t i, const Level& level) noexcept {
  Signal& own = signal(i);
  const float scale = 1 / std::sqrt(level.power * kHopFrames);
  float likeness = 0;
  for (std::size_t p = 0; p < parts_; ++p) {
    for (std::size_t q = 0; q < parts_; ++q)
      likeness += std::pow(scale * kernels().dot(errors_[p], last_errors_[i + q], kHopFrames), 2.0F);
  }
  for (std::size_t p = 0; p < parts_; ++p)
    std::transform(errors_[p], errors_[p] + kHopFrames, last_errors_[i + p],
                   [scale](float e) { return scale * e; });
  likeness /= static_cast<float>(parts_ * parts_);
  own.likeness += level.trust() / std::max(own.measured_hops, 1.0F) * (likeness - own.likeness);
  persistence_[i] = persistence_[i + parts_ - 1] = std::max(own.likeness * kHopFrames / 2, 1.0F);
}

double SourceModel::cost(const Matrix<float>& hop) noexcept {
  ++visits_;
  double sum = 0;
  for (std::size_t i = 0; i < powers_.size(); i += parts_) {
    if (!(powers_[i] > 0)) continue;
    const float power = hop_powers_[i] = power_of(hop, i);
    hop_.heard[i] = power / (power + floors_[i]);
    follow_spectrum(i, hop, true);
    const Level level = predict(i, hop);
    const std::size_t first = signal(i).predictor.history();
    for (std::size_t p = 0; p < parts_; ++p) {
      sum += entropy(shapes_[i + p], {hop[i + p], kHopFrames}, shape_power(i), floors_[i]);
      sum += spectrum_weight_ * entropy(error_shapes_[i + p], {errors_[p] + first, kHopFrames - first},
                                        level.power, level.floor);
    }
  }
  return sum / (1 + spectrum_weight_);
}

float SourceModel::smoothness() const noexcept {
  float most = 0;
  float second = 0;
  for (const Signal& each : signals_) {
    const float own = each.measured_hops >= 3 ? each.smoothness : 0;
    second = std::max(second, std::min(most, own));
    most = std::max(most, own);
  }
  return second;
}

void SourceModel::serialize(Archive& kept, Archive* scratch) {
  kept(powers_);
  if (scratch != nullptr)
    return (*scratch)(shapes_, error_shapes_, pairs_, signals_, floors_, roundings_, persistence_,
                      last_errors_, visits_);
  std::ranges::transform(powers_, floors_.begin(), [](float power) { return kFloorShare * power; });
}

}  // namespace gaussline
