#include "separation/unmixer.hpp"

#include <algorithm>
#include <limits>

#include "base/golden.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr float kTicksPerHop = static_cast<float>(kHopFrames) / kTickFrames;
constexpr std::size_t kUnusableHopsBeforeRestart = 8;
constexpr std::size_t kHopsToWaitForChannel = 8;

/// Past this memory, revisits thin out: a new hop moves the optimum less, so there is less to catch up on.
constexpr float kFullEffortHops = 32;
/// Revisits add noise of their own, which a longer average takes out again.
constexpr float kRevisitingMemoryFactor = 2;
/// Slow signals stay alike for many frames, so a revisit draws short runs from all over the window.
constexpr std::size_t kRevisitRunFrames = 16;

// A false alarm costs only a search, which then loses its trial.
constexpr float kJumpMonitorHops = 8;
constexpr float kJumpThreshold = 5;
constexpr std::uint64_t kHopsToNoticeJump = 3;

constexpr std::uint64_t kProofHops = 32;
constexpr std::uint64_t kBriefLockHops = 512;
constexpr std::uint64_t kMostBriefLocks = 5;

// By how many nats a search must beat the tracker.
constexpr double kMarginUnlocked = 0.03;
constexpr double kMarginLocked = 0.1;
// A slow stream is never quite stationary, so a fit to its latest stretch always gains a little an output.
// That is no reason to throw away the rest.
constexpr double kSlowMarginPerOutput = 0.01;
constexpr double kSlowMarginPerOutputToForget = 0.3;

/// An eigendecomposition's cost, in hops.
float algebra_slices(const Plan& plan) { return std::min(1 + static_cast<float>(plan.channels) / 8, 20.0F); }

}  // namespace

Unmixer::Unmixer(const Plan& plan, double highpass_cutoff)
    : plan_(plan),
      window_(plan.channels, plan.window_hops, highpass_cutoff),
      unmixing_(plan.outputs, plan.channels),
      tracker_(plan),
      memory_(plan),
      challenger_(plan),
      schedule_(plan),
      jump_monitor_(plan.outputs, kJumpMonitorHops),
      monitor_(plan.outputs, plan.sound, plan.complex),
      gathered_(plan.channels, kHopFrames),
      outputs_(plan.outputs, kHopFrames) {}

void Unmixer::reset() noexcept {
  window_.reset();
  start_over();
  replaced_ = false;
  relocks_ = brief_locks_ = draws_ = 0;
  search_credit_ = revisit_credit_ = 0;
}

void Unmixer::start_over() noexcept {
  unmixing_.reset();
  start_round(window_.hops());
  restart(0, window_.hops());
}

void Unmixer::restart(std::size_t rank, std::uint64_t epoch) noexcept {
  rank_ = rank;
  epoch_ = epoch;
  locked_ = false;
  replaced_ = true;
  unusable_hops_ = deaf_hops_ = 0;
  tracker_.restart();
  memory_.restart(window_.hops() - epoch);
  jump_monitor_.reset();
  leftover_monitor_.reset();
  monitor_.reset();
}

void Unmixer::take(const InputScreen& screen, std::size_t frames, bool flush, StreamCounts& counts) noexcept {
  if (waits_for_channel(screen)) frames = 0;
  const std::uint64_t hops_before = window_.hops();
  window_.append(screen, frames);
  const bool whole_hop = window_.hops() > hops_before;
  const bool in_range = !whole_hop || !started() || learn_new(window_.hop(hops_before));
  if (flush && started() && frames > 0 && window_.frames() % kHopFrames != 0) {
    window_.copy(window_.frames() - kHopFrames, kHopFrames, gathered_);
    learn(gathered_, false);
  }
  if (plan_.complex) unmixing_.keep_complex();
  // The tolerance is on the whole matrix, and the more outputs, the less of it falls on any one.
  const float tolerance = flush ? 1e-4F : std::min(0.2F, 0.001F * static_cast<float>(plan_.outputs));
  if (!in_range || !unmixing_.update_patterns(tolerance)) {
    ++counts.recoveries;
    start_over();
  }
  if (whole_hop) challenge_if_due();
}

bool Unmixer::waits_for_channel(const InputScreen& screen) noexcept {
  bool moving = false;
  bool lost = false;
  for (std::size_t c = 0; c < plan_.channels; ++c) {
    const bool flat = screen.channels()[c].range == 0;
    moving = moving || !flat;
    lost = lost || (flat && uses_channel(unmixing_.filters(), c));
  }
  if (!moving) return false;
  deaf_hops_ = lost && locked_ ? deaf_hops_ + 1 : 0;
  if (deaf_hops_ == kHopsToWaitForChannel + 1) start_round(window_.hops());
  return deaf_hops_ > 0 && deaf_hops_ <= kHopsToWaitForChannel;
}

void Unmixer::start_round(std::uint64_t since) noexcept {
  challenger_.stop();
  schedule_.start_round(since);
}

bool Unmixer::learn_new(Rows<const float> x) noexcept {
  memory_.grow();
  if (plan_.predicts && (window_.hops() % 8 == 0 || !locked_)) tracker_.expect_noise(unmixing_);
  if (!learn(x, true)) return ++unusable_hops_ < kUnusableHopsBeforeRestart;
  unusable_hops_ = 0;
  if (!plan_.steered) monitor_.observe(outputs_);
  if (locked_ && scorer().pausing() >= rank_) return true;
  memory_.watch(tracker_, rank_, locked_);
  watch_for_jump(x);
  return true;
}

bool Unmixer::learn(Rows<const float> x, bool unseen) noexcept {
  multiply(outputs_, unmixing_.filters(), x);
  const bool revisiting = plan_.revisits > 0 && !memory_.drifting();
  if (!tracker_.observe(outputs_, unseen, memory_.hops() * (revisiting ? kRevisitingMemoryFactor : 1)))
    return false;
  Matrix<float>& step = tracker_.solve();
  if (unseen) memory_.lead(step);
  steer(step);
  return true;
}

void Unmixer::steer(Matrix<float>& step) noexcept { unmixing_.move(step, scorer().powers()); }

void Unmixer::describe(Rows<const float> x) noexcept {
  multiply(outputs_, unmixing_.filters(), x);
  monitor_.observe(outputs_);
}

void Unmixer::tick(const InputScreen& screen) noexcept {
  if (challenger_.busy()) search_credit_ += static_cast<float>(plan_.search_slices) / kTicksPerHop;
  while (search_credit_ > 0 && challenger_.busy()) {
    search_credit_ -= challenger_.algebra_next() ? algebra_slices(plan_) : 1;
    const auto verdict = challenger_.advance(window_, screen, unmixing_, scorer().powers(), outputs_);
    if (verdict != Challenger::Verdict::kPending) conclude(verdict);
  }
  search_credit_ = std::min(search_credit_, 0.0F);
  // Old frames would hold a drifting matrix back, and a pause is not worth a second look.
  if (!started() || memory_.drifting() || (locked_ && scorer().pausing() >= rank_)) return;
  const auto revisits = static_cast<float>(locked_ ? plan_.revisits : plan_.revisits_while_locking);
  revisit_credit_ += revisits / kTicksPerHop * std::min(1.0F, kFullEffortHops / memory_.hops());
  for (; revisit_credit_ >= 1; --revisit_credit_) revisit();
}

void Unmixer::revisit() noexcept {
  // Golden-ratio steps cover the window evenly, so most of the sampling noise cancels.
  const auto draw = [this](std::size_t choices) { return golden_place(++draws_, choices); };
  const std::uint64_t hops = std::clamp<std::uint64_t>(memory_.span_hops(), 1, window_.capacity());
  const std::uint64_t first = window_.hops() - hops;
  if (plan_.sound) {
    learn(window_.hop(first + draw(hops)), false);
    return;
  }
  const std::uint64_t runs = (window_.frames() - first * kHopFrames) / kRevisitRunFrames;
  for (std::size_t column = 0; column < kHopFrames; column += kRevisitRunFrames) {
    window_.copy(first * kHopFrames + draw(runs) * kRevisitRunFrames, kRevisitRunFrames,
                 gathered_.from(0, column));
  }
  learn(gathered_, false);
}

void Unmixer::watch_for_jump(Rows<const float> x) noexcept {
  bool suspect =
      jump_monitor_.observe(tracker_.gradient(), rank_, memory_.counted(tracker_)) > kJumpThreshold;
  if (rank_ < plan_.channels && window_.hops() % 4 == 0) {
    suspect = leftover_monitor_.observe(x, outputs_, unmixing_.patterns()) || suspect;
  }
  if (!suspect || schedule_.in_round()) return;
  start_round(window_.hops() - std::min(window_.hops(), kHopsToNoticeJump));
}

void Unmixer::challenge_if_due() noexcept {
  const std::size_t hops = schedule_.due(window_.hops());
  if (hops == 0 || challenger_.busy() || (locked_ && scorer().pausing() >= rank_)) return;
  double margin = locked_ ? kMarginLocked : kMarginUnlocked;
  if (!plan_.sound) {
    const bool would_forget =
        locked_ && deaf_hops_ == 0 && scorer().coloured() && window_.hops() - hops > epoch_;
    // A burst of movement passes, while a new mixture is still there when the stretch has grown.
    if (would_forget && hops < plan_.longest_search_hops) return;
    margin += (would_forget ? kSlowMarginPerOutputToForget : kSlowMarginPerOutput) *
              static_cast<double>(plan_.outputs);
  }
  challenger_.start(window_, hops, started() ? margin : -std::numeric_limits<double>::infinity(), locked_);
}

void Unmixer::conclude(Challenger::Verdict verdict) noexcept {
  const bool better = verdict == Challenger::Verdict::kBetter;
  RotationSearch& search = challenger_.search();
  const bool new_rank = started() && search.rank() != rank_;
  // Any matrix that untangles the noise beats the true one during a pause. After a real jump, every output
  // hears every source, so none seems to pause.
  if (better && locked_ && !new_rank && scorer().pausing() > 0) {
    schedule_.record(search.first_hop() + search.hops(), search.hops(), false);
    return;
  }
  schedule_.record(search.first_hop() + search.hops(), search.hops(), !better && started());
  if (better) {
    if (locked_) {
      ++relocks_;
      brief_locks_ = monitor_.hops() < kBriefLockHops ? std::min(brief_locks_ + 1, kMostBriefLocks) : 1;
    }
    unmixing_.set(search.filters(), search.times_covariance(search.filters()));
    // The stretch that showed a new rank most likely began before the change.
    if (new_rank) schedule_.start_round(window_.hops());
    restart(search.rank(), new_rank ? window_.hops() - 1 : search.first_hop());
  } else if (verdict == Challenger::Verdict::kSharper) {
    unmixing_.move_to(search.filters(), scorer().powers());
  } else if (started()) {
    if (!locked_ && search.hops() >= plan_.locking_search_hops) {
      locked_ = true;
      monitor_.forget_pairs();
    }
    if (rank_ < plan_.channels && search.rank() == rank_) {
      unmixing_.fit_patterns(search.times_covariance(unmixing_.filters()));
    }
  }
}

bool Unmixer::proven() const noexcept {
  return locked_ && (!plan_.sound || monitor_.hops() >= kProofHops * brief_locks_ * brief_locks_);
}

void Unmixer::serialize(State& state, Archive* scratch) {
  window_.serialize(state["window"], scratch);
  unmixing_.serialize(state["unmixing"], scratch);
  tracker_.serialize(state["unmixing"], scratch);
  state["evidence"].within(rank_, 0, plan_.outputs);
  state["evidence"](locked_, relocks_);
  memory_.serialize(state["evidence"], scratch);
  monitor_.serialize(state["output moments"], scratch);
  if (scratch == nullptr) {
    epoch_ = window_.hops() - std::min(window_.hops(), memory_.span_hops());
    schedule_.start_round(epoch_);
    if (locked_) schedule_.record(window_.hops(), plan_.longest_search_hops, true);
    return;
  }
  Archive& archive = *scratch;
  archive(challenger_, schedule_, jump_monitor_, leftover_monitor_);
  archive(epoch_, replaced_, brief_locks_, unusable_hops_, deaf_hops_, draws_);
  archive.within(search_credit_, -algebra_slices(plan_), 0);
  archive.within(revisit_credit_, 0, 1);
}

}  // namespace gaussline
