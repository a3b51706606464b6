#include "separation/challenger.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gaussline {
namespace {

/// The trial takes the hops that came during the search, and older ones if those are fewer than this.
constexpr std::size_t kShortestTrialHops = 8;
constexpr double kMarginOverSilence = 0.1;

}  // namespace

Challenger::Challenger(const Plan& plan)
    : known_(plan),
      search_(plan.outputs, plan.channels, plan.complex),
      incumbent_(plan.outputs, plan.channels, plan.predicts),
      candidate_(plan.outputs, plan.channels, plan.predicts) {}

void Challenger::start(const LearningWindow& window, std::size_t hops, double margin) noexcept {
  search_.start(window.hops() - hops, hops, std::isinf(margin));
  margin_ = margin;
  slices_left_ = 0;
  phase_ = Phase::kSearching;
}

Challenger::Verdict Challenger::advance(const LearningWindow& window, const InputScreen& screen,
                                        const Unmixing& present, const Tracker& tracker,
                                        Matrix<float>& outputs) noexcept {
  Verdict verdict = Verdict::kPending;
  if (phase_ == Phase::kSearching) {
    if (search_.advance(window, screen, present.filters())) phase_ = Phase::kOpening;
  } else if (phase_ == Phase::kOpening) {
    verdict = open(window, present, tracker);
    phase_ = Phase::kTrying;
  } else if (slices_left_ > 0) {
    --slices_left_;
    (slices_left_ % 2 == 0 ? incumbent_ : candidate_).add(window.hop(trial_hop_ + slices_left_ / 2), outputs);
  } else {
    verdict = judge();
  }
  if (verdict != Verdict::kPending) phase_ = Phase::kIdle;
  return verdict;
}

Challenger::Verdict Challenger::open(const LearningWindow& window, const Unmixing& present,
                                     const Tracker& tracker) noexcept {
  if (search_.rank() == 0) return Verdict::kNoBetter;
  if (std::isinf(margin_) && known_.empty()) return Verdict::kBetter;
  incumbent_.start(present.filters(), search_);
  const Verdict by_rank = std::isinf(margin_) ? Verdict::kBetter : open_by_rank(present, tracker);
  if (by_rank == Verdict::kBetter && !known_.empty()) {
    margin_ = -std::numeric_limits<double>::infinity();  // the trial is only to tell which source is which
  } else if (by_rank != Verdict::kPending) {
    return by_rank;
  }

  candidate_.start(search_.filters(), search_);
  const std::uint64_t unsearched = window.hops() - search_.first_hop() - search_.hops();
  const std::uint64_t hops = std::clamp<std::uint64_t>(
      unsearched, std::min<std::size_t>(search_.hops(), kShortestTrialHops), search_.hops());
  trial_hop_ = window.hops() - hops;
  slices_left_ = 2 * hops;
  return Verdict::kPending;
}

bool Challenger::sounds(std::size_t output, const Tracker& tracker) const noexcept {
  return incumbent_.power(output) > 1e-2 * tracker.powers()[output];
}

bool Challenger::keeps_sounding_outputs(const Unmixing& present, const Tracker& tracker) noexcept {
  const Matrix<double>& patterns = search_.times_covariance(search_.filters());
  for (std::size_t i = 0; i < patterns.rows(); ++i) {
    const auto filter = present.filters().row(i);
    const double covariance = std::inner_product(filter.begin(), filter.end(), patterns[i], 0.0);
    if (sounds(i, tracker) && covariance * covariance < 0.95 * incumbent_.power(i)) return false;
  }
  return true;
}

Challenger::Verdict Challenger::open_by_rank(const Unmixing& present, const Tracker& tracker) noexcept {
  std::size_t rank = 0;
  std::size_t sounding = 0;
  std::size_t audible = 0;
  for (std::size_t i = 0; i < present.filters().rows(); ++i) {
    rank += present.spare(i) ? 0 : 1;
    sounding += sounds(i, tracker) ? 1 : 0;
    audible += incumbent_.power(i) > 1e-4 * tracker.powers()[i] ? 1 : 0;
  }
  // Costs at different ranks do not compare. A source that is only pausing keeps its output.
  if (search_.rank() > rank) return Verdict::kBetter;
  if (search_.rank() < rank) return sounding > search_.rank() ? Verdict::kBetter : Verdict::kNoBetter;
  // Rearranging what is left in a pause is no gain, and would lose the source's place.
  if (sounding < rank && keeps_sounding_outputs(present, tracker)) return Verdict::kNoBetter;
  // The tracker takes an output that has fallen far for a pause, and would wait for it for ever.
  if (audible < rank) margin_ = std::min(margin_, kMarginOverSilence);
  return Verdict::kPending;
}

Challenger::Verdict Challenger::judge() noexcept {
  double gain = incumbent_.cost() - candidate_.cost();
  if (!known_.empty()) {
    search_.reorder(known_.likeness(candidate_.counts()));
    gain += known_.misfit(incumbent_.counts()) - known_.least_misfit();
  }
  return std::isinf(margin_) || gain > margin_ ? Verdict::kBetter : Verdict::kNoBetter;
}

void Challenger::serialize(Archive& archive) {
  archive.within(phase_, Phase::kIdle, Phase::kTrying);
  archive(margin_, search_, incumbent_, candidate_, trial_hop_);
  archive.within(slices_left_, 0, 2 * search_.hops());
}

}  // namespace gaussline
