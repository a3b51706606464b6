#include "density/adaptive_model.hpp"

#include <algorithm>
#include <cmath>

#include "density/scorer.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kKeptWhole = 4096;
constexpr std::size_t kSurpriseRow = 0;
constexpr std::size_t kAnomalyRow = 1;
/// Anomalies stay out of the calibration, where they would mask the next, until they are this common.
constexpr float kCommonShare = 0.01F;

}  // namespace

std::size_t kept_frames(std::size_t window_frames) noexcept {
  return std::max(std::min(window_frames, kKeptWhole), window_frames / 4);
}

AdaptiveModel::AdaptiveModel(const DensityConfig& config)
    : skips_anomalies_(config.anomalies == Anomalies::kSkip),
      options_{.allow_for_wander = config.time_ordered},
      learner_(config.channels * config.taps, kept_frames(config.window_frames)),
      pace_(config.window_frames, learner_.capacity(), config.shift_frames),
      notes_(2, learner_.capacity()),
      scratch_(1, learner_.capacity()) {}

void AdaptiveModel::reset() noexcept {
  learner_.reset();
  pace_.reset();
  notes_.clear();
  noted_ = 0;
  calibration_.reset();
}

void AdaptiveModel::keep(Rows<const float> x, std::size_t t, float surprise, bool anomalous) noexcept {
  if (std::isnan(surprise) && !learner_.has_a_sample(x, t)) return;
  const std::size_t place = learner_.keep(x, t);
  notes_[kSurpriseRow][place] = surprise;
  notes_[kAnomalyRow][place] = anomalous ? 1 : 0;
  ++noted_;
}

bool AdaptiveModel::learn(Rows<const float> x, const float* surprises, std::span<const float> deviates,
                          std::size_t anomalies) noexcept {
  const bool skipping = skips_anomalies_ && !pace_.shifting();
  const bool at_tick = pace_.take(deviates, anomalies, [&](std::size_t t) {
    const bool anomalous = deviates[t] > kAnomalyDeviate;
    if (!anomalous || !skipping) keep(x, t, surprises[t], anomalous);
  });
  if (!at_tick) return false;
  const Pace::Orders orders = pace_.tick(learner_.refitting(), std::ranges::none_of(layer().maps, is_absent));
  if (orders.shifted) {
    learner_.abandon_refit();
    learner_.mark();
  }
  if (orders.forget) {
    learner_.forget_marked();
    noted_ = 0;
  }
  if (orders.refit) learner_.start_refit();
  advance(Learner::kSliceWork);
  return orders.shifted;
}

void AdaptiveModel::advance(std::size_t budget) noexcept {
  if (!learner_.advance(options_, budget)) return;
  if (!pace_.shifting()) return calibrate();
  // The surprises so far say nothing of the new level.
  pace_.end_shift();
  calibration_.reset();
  noted_ = 0;
}

void AdaptiveModel::catch_up() noexcept {
  if (learner_.size() < kMinDensityFrames) return;
  learner_.start_refit();
  if (learner_.advance(options_, LayerFit::kAllAtOnce) && !pace_.shifting()) calibrate();
}

void AdaptiveModel::calibrate() noexcept {
  // The oldest quarter met a model that knew much less than this one.
  const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(noted_ - noted_ / 4, learner_.size()));
  float anomalies = 0;
  for (std::size_t age = 0; age < count; ++age) anomalies += notes_[kAnomalyRow][learner_.place_of(age)];
  const bool common = anomalies > std::max(4.0F, kCommonShare * static_cast<float>(count));
  std::size_t used = 0;
  for (std::size_t age = 0; age < count; ++age) {
    const std::size_t place = learner_.place_of(age);
    if (common || notes_[kAnomalyRow][place] == 0) scratch_[0][used++] = notes_[kSurpriseRow][place];
  }
  calibration_.fit({scratch_[0], used});
}

void AdaptiveModel::fit(const Batch& x) {
  reset();
  Batch surprises(1, x.columns());
  Scorer scorer(x.rows());
  for (std::size_t k = 0; k < kFolds; ++k) {
    const Fold fold = fold_of(x.columns(), k);
    const Layer layer = fit_layer(frames_at(x, fold.kept), options_);
    for_each_run(frames_at(x, fold.held), [&](Rows<const float> rows, std::size_t first, std::size_t count) {
      RunValues values;
      scorer.score(layer, rows, count, values.data());
      scorer.excess(layer, values.data(), count, values.data());
      for (std::size_t t = 0; t < count; ++t) surprises[0][fold.held[first + t]] = values[t];
    });
  }
  for (const std::size_t t : spread_places(x.columns(), learner_.capacity()))
    keep(x, t, surprises[0][t], false);
  noted_ *= 2;  // None of these is too old to calibrate with.
  calibration_.fit(surprises.row(0));
  learner_.adopt(fit_layer(x, options_));
  pace_.skip_frames(x.columns());
}

void AdaptiveModel::serialize(Archive& archive) { archive(learner_, pace_, notes_, noted_, calibration_); }

}  // namespace gaussline::joint
