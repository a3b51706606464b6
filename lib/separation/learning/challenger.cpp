#include "separation/learning/challenger.hpp"

#include <algorithm>

#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kRehearsedHops = 3;
/// Two source models, each with its costs.
constexpr float kTrialEffort = 4;
/// A candidate whose outputs correlate this well with the present ones is in the same basin.
constexpr float kSameBasin = 0.997F;

}  // namespace

Challenger::Challenger(const Plan& plan)
    : algebra_effort_(std::min(1 + static_cast<float>(plan.channels) / 8, 20.0F)),
      search_(plan.outputs, plan.channels, plan.complex),
      candidate_(plan.outputs, plan.channels),
      known_(plan.known),
      trial_(plan, plan.channels) {}

void Challenger::start(const LearningWindow& window, std::size_t hops, bool locked) noexcept {
  locked_ = locked;
  first_hop_ = window.hops() - hops;
  hops_ = hops;
  search_.start();
  known_.restart();
  go_to(Phase::kSearching, first_hop_);
}

void Challenger::go_to(Phase phase, std::uint64_t next_hop) noexcept {
  phase_ = phase;
  next_hop_ = next_hop;
}

float Challenger::next_effort(const LearningWindow& window) const noexcept {
  if (phase_ == Phase::kIdle || (phase_ == Phase::kJudging && next_hop_ >= window.hops())) return 0;
  if (phase_ >= Phase::kRehearsing) return kTrialEffort;
  return next_hop_ < end_hop() ? 1 : algebra_effort_;
}

Challenger::Outcome Challenger::advance(const LearningWindow& window, const InputScreen& screen,
                                        const Incumbent& incumbent, Matrix<float>& outputs) noexcept {
  Outcome outcome = Outcome::kPending;
  if (phase_ == Phase::kSearching) {
    search_slice(window, screen, incumbent.unmixing);
  } else if (phase_ == Phase::kSeating) {
    candidate_.set(search_.filters(), search_.times_covariance(search_.filters()));
    if (incumbent.rank > 0)
      candidate_.rearrange(incumbent.identities.seat(candidate_, {}, incumbent.unmixing));
    known_.empty() ? go_to(Phase::kOpening, end_hop()) : go_to(Phase::kRecognising, first_hop_);
  } else if (phase_ == Phase::kRecognising) {
    recognise(window, outputs);
  } else if (phase_ == Phase::kOpening) {
    outcome = open(incumbent);
    go_to(Phase::kRehearsing, end_hop() - std::min(hops_, kRehearsedHops));
  } else if (phase_ == Phase::kRehearsing) {
    trial_.rehearse(window.hop(next_hop_++), outputs);
    if (next_hop_ >= end_hop()) go_to(Phase::kJudging, locked_ ? end_hop() : first_hop_);
  } else {
    next_hop_ = std::max(next_hop_, window.oldest_hop());
    outcome = trial_.judge(window.hop(next_hop_++), incumbent.persistence_hops, outputs);
  }
  if (outcome != Outcome::kPending) stop();
  return outcome;
}

void Challenger::search_slice(const LearningWindow& window, const InputScreen& screen,
                              const Unmixing& present) noexcept {
  if (next_hop_ < end_hop()) return search_.add(window.hop(next_hop_++));
  // It also has to end when the stretch is about to leave the window.
  const bool done = search_.end_pass(screen, present) || window.hops() >= first_hop_ + window.capacity();
  done ? go_to(Phase::kSeating, end_hop()) : go_to(Phase::kSearching, first_hop_);
}

void Challenger::recognise(const LearningWindow& window, Matrix<float>& outputs) noexcept {
  if (next_hop_ < end_hop()) {
    multiply(outputs, candidate_.filters(), window.hop(next_hop_++));
    return known_.add(outputs);
  }
  candidate_.rearrange(known_.seat());
  go_to(Phase::kOpening, end_hop());
}

Challenger::Outcome Challenger::open(const Incumbent& incumbent) noexcept {
  // Costs at different ranks do not compare.
  if (search_.rank() > incumbent.rank) return Outcome::kBetter;
  if (search_.rank() == 0) return Outcome::kNoBetter;
  const std::vector<float>& floors = incumbent.model.floors();
  trial_.start(incumbent.unmixing, floors, candidate_, search_.moments());
  std::size_t sounding = 0;
  float least_kept = 1;
  for (std::size_t i = 0; i < floors.size(); ++i) {
    if (!(trial_.power(i) > floors[i])) continue;
    ++sounding;
    least_kept = std::min(least_kept, trial_.kept(i));
  }
  // A source that is only pausing keeps its output.
  if (search_.rank() < incumbent.rank)
    return sounding > search_.rank() ? Outcome::kBetter : Outcome::kNoBetter;
  return least_kept > kSameBasin ? Outcome::kNoBetter : Outcome::kPending;
}

void Challenger::serialize(Archive& archive) {
  archive.within(phase_, Phase::kIdle, Phase::kJudging);
  if (!busy()) return;
  archive.within(hops_, 1, kMaxWindowFrames / kHopFrames);
  archive(locked_, first_hop_, next_hop_, search_, known_, trial_);
  candidate_.serialize(archive, &archive);
}

}  // namespace gaussline
