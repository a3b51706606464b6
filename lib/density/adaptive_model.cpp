#include "density/adaptive_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/even_sample.hpp"
#include "density/scorer.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kKeptWhole = 4096;

Batch held_out_surprises(const Batch& x, const LayerOptions& options) {
  Batch surprises(1, x.columns());
  Scorer scorer(x.rows());
  for (std::size_t k = 0; k < kFolds; ++k) {
    const Fold fold = fold_of(x.columns(), k);
    const Layer layer = fit_layer(frames_at(x, fold.kept), options);
    for_each_run(frames_at(x, fold.held), [&](Rows<const float> rows, std::size_t first, std::size_t count) {
      RunValues values;
      scorer.score(layer, rows, count, values.data());
      scorer.excess(layer, values.data(), count, values.data());
      for (std::size_t t = 0; t < count; ++t) surprises[0][fold.held[first + t]] = values[t];
    });
  }
  return surprises;
}

}  // namespace

std::size_t kept_frames(std::size_t window_frames) noexcept {
  return std::max(std::min(window_frames, kKeptWhole), window_frames / 4);
}

AdaptiveModel::AdaptiveModel(const DensityConfig& config)
    : learns_anomalies_(config.anomalies == Anomalies::kLearn),
      options_{.allow_for_wander = config.time_ordered},
      learner_(config.channels * config.taps, kept_frames(config.window_frames)),
      pace_(config.window_frames, learner_.capacity(), config.shift_frames),
      surprises_(learner_.capacity()),
      scratch_(1, learner_.capacity()) {}

void AdaptiveModel::reset() noexcept {
  learner_.reset();
  pace_.reset();
  std::ranges::fill(surprises_, 0.0F);
  behind_shift_ = false;
  noted_ = 0;
  calibration_.reset();
}

void AdaptiveModel::keep(Rows<const float> x, std::size_t t, float surprise) noexcept {
  if (std::isnan(surprise) && !learner_.has_a_sample(x, t)) return;
  surprises_[learner_.keep(x, t)] = surprise;
  ++noted_;
}

bool AdaptiveModel::learn(Rows<const float> x, const float* surprises, std::span<const float> deviates,
                          std::size_t anomalies) noexcept {
  const bool wants_anomalies = pace_.shifting() || (learns_anomalies_ && pace_.anomalies_recur());
  const bool at_tick = pace_.take(deviates, anomalies, [&](std::size_t t) {
    if (wants_anomalies || !(deviates[t] > kAnomalyDeviate)) keep(x, t, surprises[t]);
  });
  if (!at_tick) return false;
  const Pace::Orders orders = pace_.tick(learner_.refitting(), std::ranges::none_of(layer().maps, is_absent));
  if (orders.shifted) {
    learner_.abandon_refit();
    learner_.mark();
    behind_shift_ = true;
  }
  if (orders.forget) {
    learner_.forget_marked();
    noted_ = 0;
  }
  if (orders.refit) learner_.start_refit();
  if (!learner_.advance(options_, Learner::kSliceWork)) return orders.shifted;
  if (std::exchange(behind_shift_, false)) {
    noted_ = 0;  // The surprises so far say nothing of the new level.
  } else if (calibrate() && pace_.shifting()) {
    pace_.end_shift();
  }
  return false;
}

void AdaptiveModel::catch_up() noexcept {
  // Within a shift there are no surprises to calibrate a new model with.
  if (learner_.size() < kMinDensityFrames || pace_.shifting()) return;
  learner_.start_refit();
  learner_.advance(options_, LayerFit::kAllAtOnce);
  calibrate();
}

bool AdaptiveModel::calibrate() noexcept {
  // The oldest quarter met a model that knew much less than this one.
  const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(noted_ - noted_ / 4, learner_.size()));
  for (std::size_t age = 0; age < count; ++age) scratch_[0][age] = surprises_[learner_.place_of(age)];
  return calibration_.fit({scratch_[0], count});
}

Batch AdaptiveModel::fit(const Batch& all) {
  Batch surprises = held_out_surprises(all, options_);
  Places ordinary = even_places(all.columns(), all.columns());
  std::erase_if(ordinary, [&, limit = glitch_surprise(surprises.row(0))](std::size_t t) {
    return surprises[0][t] > limit;
  });
  Batch x = frames_at(all, ordinary);
  if (x.columns() < all.columns()) surprises = held_out_surprises(x, options_);

  reset();
  for (const std::size_t t : even_places(x.columns(), learner_.capacity())) keep(x, t, surprises[0][t]);
  noted_ *= 2;  // None of these is too old to calibrate with.
  calibration_.fit(surprises.row(0));
  learner_.adopt(fit_layer(x, options_));
  pace_.skip_frames(x.columns());
  return x;
}

void AdaptiveModel::serialize(State& state) {
  Archive* const scratch = state.scratch("refit", kRefitRevision);
  learner_.serialize(state, scratch);
  pace_.serialize(state["evidence"], scratch);
  state["calibration"](surprises_, noted_, calibration_);
  if (scratch != nullptr) (*scratch)(behind_shift_);
  if (scratch == nullptr) behind_shift_ = pace_.shifting();
}

}  // namespace gaussline::joint
