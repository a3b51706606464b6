#include "separation/search/challenger.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gaussline {
namespace {

/// The trial takes the hops that came during the search, and older ones if those are fewer than this.
constexpr std::size_t kShortestTrialHops = 8;
constexpr double kMarginOverSilence = 0.1;
constexpr double kKeptInPause = 0.95;
constexpr double kKeptWhenNear = 0.99;
/// In nats. Only sources that are free of noise tell two near matrices apart by so much.
constexpr double kMarginWhenNear = 0.3;
// In the outputs' usual powers.
constexpr double kWeakShare = 0.5;
constexpr double kMostSharedNoise = 0.15;

}  // namespace

Challenger::Challenger(const Plan& plan)
    : sound_(plan.sound),
      known_(plan),
      search_(plan.outputs, plan.channels, plan.complex),
      incumbent_(plan.outputs, plan.channels, plan.predicts),
      candidate_(plan.outputs, plan.channels, plan.predicts) {}

void Challenger::start(const LearningWindow& window, std::size_t hops, double margin, bool locked) noexcept {
  search_.start(window.hops() - hops, hops, std::isinf(margin), locked);
  margin_ = margin;
  defending_ = locked;
  near_ = false;
  slices_left_ = 0;
  phase_ = Phase::kSearching;
}

Challenger::Verdict Challenger::advance(const LearningWindow& window, const InputScreen& screen,
                                        const Unmixing& present, std::span<const float> powers,
                                        Matrix<float>& outputs) noexcept {
  Verdict verdict = Verdict::kPending;
  if (phase_ == Phase::kSearching) {
    if (search_.advance(window, screen, present)) phase_ = Phase::kOpening;
  } else if (phase_ == Phase::kOpening) {
    verdict = open(window, present, powers);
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
                                     std::span<const float> powers) noexcept {
  if (search_.rank() == 0) return Verdict::kNoBetter;
  if (std::isinf(margin_) && known_.empty()) return Verdict::kBetter;
  incumbent_.start(present.filters(), search_);
  const Verdict by_rank = std::isinf(margin_) ? Verdict::kBetter : open_by_rank(present, powers);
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

bool Challenger::sounds(std::size_t output, std::span<const float> powers) const noexcept {
  return incumbent_.power(output) > 1e-2 * powers[output];
}

double Challenger::least_kept(const Unmixing& present, std::span<const float> powers) noexcept {
  const Matrix<double>& patterns = search_.times_covariance(search_.filters());
  double least = 1;
  for (std::size_t i = 0; i < patterns.rows(); ++i) {
    if (!sounds(i, powers)) continue;
    const auto filter = present.filters().row(i);
    const double covariance = std::inner_product(filter.begin(), filter.end(), patterns[i], 0.0);
    least = std::min(least, covariance * covariance / incumbent_.power(i));
  }
  return least;
}

bool Challenger::shares_only_noise(const Unmixing& present, std::span<const float> powers) noexcept {
  const Matrix<double>& weighted = search_.times_covariance(present.filters());
  bool some_weak = false;
  for (std::size_t i = 0; i < weighted.rows(); ++i) {
    if (present.spare(i)) continue;
    some_weak = some_weak || incumbent_.power(i) < kWeakShare * powers[i];
    const auto row = weighted.row(i);
    for (std::size_t j = 0; j < i; ++j) {
      const double covariance = std::inner_product(row.begin(), row.end(), present.filters()[j], 0.0);
      if (std::abs(covariance) > kMostSharedNoise * std::sqrt(powers[i] * powers[j])) return false;
    }
  }
  return some_weak;
}

Challenger::Verdict Challenger::open_by_rank(const Unmixing& present,
                                             std::span<const float> powers) noexcept {
  std::size_t rank = 0;
  std::size_t sounding = 0;
  std::size_t audible = 0;
  for (std::size_t i = 0; i < present.filters().rows(); ++i) {
    rank += present.spare(i) ? 0 : 1;
    sounding += sounds(i, powers) ? 1 : 0;
    audible += incumbent_.power(i) > 1e-4 * powers[i] ? 1 : 0;
  }
  // Costs at different ranks do not compare. A source that is only pausing keeps its output.
  if (search_.rank() > rank) return Verdict::kBetter;
  if (search_.rank() < rank) return sounding > search_.rank() ? Verdict::kBetter : Verdict::kNoBetter;
  const double kept = least_kept(present, powers);
  // Rearranging what is left in a pause is no gain, and would lose the source's place.
  if (sounding < rank && kept >= kKeptInPause) return Verdict::kNoBetter;
  near_ = defending_ && known_.empty() && kept >= kKeptWhenNear;
  if (near_) {
    margin_ = std::max(margin_, kMarginWhenNear);
    return Verdict::kPending;
  }
  if (defending_ && sound_ && shares_only_noise(present, powers)) return Verdict::kNoBetter;
  // The tracker takes an output that has fallen far for a pause, and would wait for it for ever.
  if (audible < rank) margin_ = std::min(margin_, kMarginOverSilence);
  return Verdict::kPending;
}

Challenger::Verdict Challenger::judge() noexcept {
  const bool plain = incumbent_.slow() || candidate_.slow();
  const auto gain_by = [this](Trial::Measure measure) {
    return incumbent_.cost(measure) - candidate_.cost(measure);
  };
  double gain = gain_by(plain ? Trial::Measure::kPlain : Trial::Measure::kFitting);
  // A held note may be flat in only one of the trials, whose costs then do not compare.
  if (defending_ && !plain) gain = std::min(gain, gain_by(Trial::Measure::kPredicted));
  if (!known_.empty()) {
    search_.reorder(known_.likeness(candidate_.counts()));
    gain += known_.misfit(incumbent_.counts()) - known_.least_misfit();
  }
  if (!std::isinf(margin_) && !(gain > margin_)) return Verdict::kNoBetter;
  return near_ ? Verdict::kSharper : Verdict::kBetter;
}

void Challenger::serialize(Archive& archive) {
  archive.within(phase_, Phase::kIdle, Phase::kTrying);
  archive(margin_, defending_, near_, search_, incumbent_, candidate_, trial_hop_);
  archive.within(slices_left_, 0, 2 * search_.hops());
}

}  // namespace gaussline
