#include "separation/unmixer.hpp"

#include <algorithm>
#include <cmath>

#include "base/golden.hpp"
#include "ica/batch_fit.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr float kTicksPerHop = static_cast<float>(kHopFrames) / kTickFrames;
/// For a flat channel to come back, or for outputs that are out of range to.
constexpr std::size_t kPatienceHops = 8;
constexpr std::uint64_t kHopsToNoticeLag = 1;
constexpr std::uint64_t kHopsPerRounding = 4;
/// Past this memory, revisits thin out: a new hop moves the optimum less, so there is less to catch up on.
constexpr float kFullEffortHops = 32;
/// Revisits add noise of their own, which a longer average takes out again.
constexpr float kRevisitingMemoryFactor = 2;
/// The correlation of neighbouring frames above which every other one is enough, and below which it is not.
constexpr float kOversampled = 0.98F;
constexpr float kUndersampled = 0.83F;
/// These bound how long a source is taken to stay like itself.
constexpr float kLongestNoteS = 0.5F;
constexpr float kShortestNoteHops = 4;

}  // namespace

Unmixer::Unmixer(const Plan& plan)
    : plan_(plan),
      window_(plan.channels, plan.window_hops, plan.highpass_cycles),
      unmixing_(plan.outputs, plan.channels),
      tracker_(plan),
      memory_(plan.outputs),
      challenger_(plan),
      schedule_(plan),
      identities_(plan.outputs, plan.channels, plan.complex),
      moments_(plan.outputs),
      persistence_(plan.outputs),
      gathered_(plan.channels, kHopFrames),
      outputs_(plan.outputs, kHopFrames) {}

void Unmixer::reset() noexcept {
  window_.reset();
  identities_.reset();
  start_over();
  replaced_ = false;
  relocks_ = draws_ = 0;
  search_credit_ = revisit_credit_ = 0;
}

void Unmixer::start_over() noexcept {
  unmixing_.reset();
  start_round(window_.hops());
  restart(0, 0);
  stride_ = 1;
}

void Unmixer::restart(std::size_t rank, std::uint64_t hops) noexcept {
  phase_ = rank > 0 ? Phase::kSettling : Phase::kSearching;
  rank_ = rank;
  replaced_ = true;
  unusable_hops_ = deaf_hops_ = 0;
  tracker_.restart();
  memory_.restart(hops);
  leftover_monitor_.reset();
  moments_.reset();
}

void Unmixer::take(const InputScreen& screen, std::size_t frames, bool flush, StreamCounts& counts) noexcept {
  if (waits_for_channel(screen)) frames = 0;
  const std::uint64_t hops_before = window_.hops();
  window_.append(screen, frames, stride_);
  const bool whole_hop = window_.hops() > hops_before;
  if (hops_before % kHopsPerRounding == 0) tracker_.model().hear_rounding(unmixing_.filters(), screen);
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
  if (!whole_hop) return;
  if (!locked()) identities_.look_for_sources(unmixing_, powers(), false);
  const std::size_t hops = schedule_.due(window_.hops());
  if (hops > 0 && !challenger_.busy()) challenger_.start(window_, hops, locked());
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
  deaf_hops_ = lost && locked() ? deaf_hops_ + 1 : 0;
  if (deaf_hops_ == kPatienceHops + 1) start_round(window_.hops());
  return deaf_hops_ > 0 && deaf_hops_ <= kPatienceHops;
}

void Unmixer::start_round(std::uint64_t since) noexcept {
  challenger_.stop();
  schedule_.start_round(since);
}

void Unmixer::doubt() noexcept {
  if (!schedule_.in_round()) start_round(window_.hops() - std::min(window_.hops(), kHopsToNoticeLag));
}

bool Unmixer::learn_new(Rows<const float> x) noexcept {
  if (!learn(x, true)) return ++unusable_hops_ < kPatienceHops;
  unusable_hops_ = 0;
  moments_.observe(outputs_);
  const float persistence = bound_persistence();
  const bool coloured = plan_.sound && tracker_.model().smoothness() > 0.5F;
  const bool lagging = memory_.watch(tracker_.gradient(), tracker_.hop_curvature(), persistence_, persistence,
                                     rank_, locked(), coloured);
  const bool unexplained = rank_ < plan_.channels && window_.hops() % 4 == 0 &&
                           leftover_monitor_.observe(x, outputs_, unmixing_.patterns());
  if (lagging && locked() && memory_.spent()) {
    unlock();
    memory_.restart(memory_.span_hops());
  }
  if (lagging || unexplained) doubt();
  memory_.grow(tracker_.heard(), coloured);
  follow_smoothness();
  return true;
}

bool Unmixer::learn(Rows<const float> x, bool unseen) noexcept {
  multiply(outputs_, unmixing_.filters(), x);
  const bool revisiting = plan_.revisits > 0 && !memory_.drifting();
  if (!tracker_.observe(outputs_, unseen, (memory_.hops() + 1) * (revisiting ? kRevisitingMemoryFactor : 1)))
    return false;
  Matrix<float>& step = tracker_.solve();
  if (unseen) memory_.lead(step, tracker_.model().heard());
  steer(step);
  return true;
}

void Unmixer::steer(Matrix<float>& step) noexcept { unmixing_.move(step, powers()); }

// A mixture is the same in every nth frame. Where two sources are oversampled, a hop of neighbouring frames
// is too short to show their spectra, or to tell their beats from their levels.
void Unmixer::follow_smoothness() noexcept {
  const float smoothness = tracker_.model().smoothness();
  const std::size_t before = stride_;
  if (smoothness > kOversampled && 2 * stride_ <= plan_.longest_stride) stride_ *= 2;
  if (smoothness > 0 && smoothness < kUndersampled && stride_ > 1) stride_ /= 2;
  if (stride_ != before) tracker_.model().forget_spectra();
}

float Unmixer::bound_persistence() noexcept {
  const auto hop_s = static_cast<float>(static_cast<double>(stride_ * kHopFrames) / plan_.rate_hz);
  const float longest = std::max(kLongestNoteS / hop_s, kShortestNoteHops);
  float most = 1;
  float second = 1;
  for (std::size_t i = 0; i < persistence_.size(); ++i) {
    persistence_[i] = std::min(tracker_.model().persistence()[i], longest);
    second = std::max(second, std::min(most, persistence_[i]));
    most = std::max(most, persistence_[i]);
  }
  return second;
}

void Unmixer::tick(const InputScreen& screen) noexcept {
  if (challenger_.busy()) search_credit_ += static_cast<float>(plan_.search_slices) / kTicksPerHop;
  for (float effort = 0; search_credit_ > 0 && (effort = challenger_.next_effort(window_)) > 0;) {
    search_credit_ -= effort;
    const auto outcome = challenger_.advance(
        window_, screen, {unmixing_, tracker_.model(), identities_, rank_, bound_persistence()}, outputs_);
    if (outcome != Challenger::Outcome::kPending) conclude(outcome == Challenger::Outcome::kBetter);
  }
  search_credit_ = std::min(search_credit_, 0.0F);

  // Old frames would hold a drifting matrix back.
  if (!started() || memory_.drifting()) return;
  const auto revisits = static_cast<float>(locked() ? plan_.revisits : plan_.revisits_while_locking);
  revisit_credit_ += revisits / kTicksPerHop * std::min(1.0F, kFullEffortHops / memory_.hops());
  for (; revisit_credit_ >= 1; --revisit_credit_) revisit();
}

void Unmixer::revisit() noexcept {
  const std::uint64_t hops =
      std::clamp<std::uint64_t>(memory_.span_hops(), 1, window_.hops() - window_.oldest_hop());
  const std::uint64_t first = (window_.hops() - hops) * kHopFrames;
  // Golden-ratio steps cover the window evenly, so most of the sampling noise cancels.
  window_.copy(first + golden_place(++draws_, window_.frames() - first - kHopFrames + 1), kHopFrames,
               gathered_);
  learn(gathered_, false);
}

void Unmixer::conclude(bool better) noexcept {
  RotationSearch& search = challenger_.search();
  const std::uint64_t end = challenger_.first_hop() + challenger_.hops();
  schedule_.record(end, challenger_.hops(), !better && started());
  if (better) {
    unlock();
    const bool new_rank = started() && search.rank() != rank_;
    unmixing_ = challenger_.candidate();
    // The stretch that showed a new rank most likely began before the change.
    if (new_rank) schedule_.start_round(window_.hops());
    restart(search.rank(), new_rank ? 1 : challenger_.hops());
    identities_.look_for_sources(unmixing_, powers(), false);
  } else if (started()) {
    if (rank_ < plan_.channels && search.rank() == rank_)
      unmixing_.fit_patterns(search.times_covariance(unmixing_.filters()));
    if (!locked()) reseat();
    if (!locked() && challenger_.hops() >= plan_.locking_search_hops) lock();
  }
}

// By itself, the tracker may have come upon the sources in another order.
void Unmixer::reseat() noexcept {
  const Matrix<double>& moves = identities_.seat(unmixing_, powers(), unmixing_);
  bool seated = true;
  for (std::size_t i = 0; i < plan_.outputs; ++i) seated = seated && moves[i][i] > 0.5;
  if (!seated && plan_.known.empty()) {
    unmixing_.standardise(powers());
    unmixing_.rearrange(moves);
    restart(rank_, memory_.span_hops());
  }
}

void Unmixer::lock() noexcept {
  phase_ = Phase::kLocked;
  identities_.look_for_sources(unmixing_, powers(), true);
}

void Unmixer::unlock() noexcept {
  if (!locked()) return;
  ++relocks_;
  phase_ = Phase::kSettling;
}

bool Unmixer::fit_newest(std::size_t frames) {
  const std::uint64_t hops =
      std::min<std::uint64_t>(frames / stride_ / kHopFrames, window_.hops() - window_.oldest_hop());
  if (hops * kHopFrames < 2 * plan_.channels) return false;
  std::vector<float> samples(plan_.channels * hops * kHopFrames);
  const OutputView x = planar(samples, plan_.channels);
  for (std::size_t k = 0; k < hops; ++k) {
    const Rows<const float> hop = window_.hop(window_.hops() - hops + k);
    for (std::size_t c = 0; c < plan_.channels; ++c) std::copy_n(hop[c], kHopFrames, &x(k * kHopFrames, c));
  }
  const BatchFit fit = fit_unmixing(x, plan_.outputs, nullptr);
  if (!fit.converged || fit.rank() == 0) return false;
  Matrix<float> filters(plan_.outputs, plan_.channels);
  Matrix<double> patterns(plan_.outputs, plan_.channels);
  filters.fill([&](std::size_t i, std::size_t c) { return i < fit.rank() ? fit.filters[i][c] : 0; });
  patterns.fill([&](std::size_t i, std::size_t c) { return i < fit.rank() ? fit.patterns[i][c] : 0; });
  unmixing_.set(filters, patterns);
  identities_.reset();
  challenger_.stop();
  restart(fit.rank(), hops);
  replaced_ = false;
  lock();
  for (std::uint64_t hop = window_.hops() - hops; hop < window_.hops(); ++hop) {
    multiply(outputs_, filters, window_.hop(hop));
    moments_.observe(outputs_);
  }
  return true;
}

void Unmixer::serialize(State& state, Archive* scratch) {
  window_.serialize(state["window"], scratch);
  unmixing_.serialize(state["unmixing"], scratch);
  tracker_.serialize(state["unmixing"], scratch);
  bool was_locked = locked();
  state["evidence"].within(rank_, 0, plan_.outputs);
  state["evidence"](was_locked, relocks_);
  phase_ = rank_ == 0 ? Phase::kSearching : was_locked ? Phase::kLocked : Phase::kSettling;
  state["evidence"].check(rank_ == 0 || window_.hops() > 0);
  memory_.serialize(state["evidence"], scratch);
  moments_.serialize(state["output moments"], scratch);
  identities_.serialize(state, scratch, unmixing_, locked());
  if (scratch == nullptr) {
    schedule_.start_round(window_.hops() - std::min(window_.hops(), memory_.span_hops()));
    if (locked()) schedule_.record(window_.hops(), plan_.longest_search_hops, true);
    return;
  }
  Archive& archive = *scratch;
  archive(challenger_, schedule_, leftover_monitor_, replaced_, unusable_hops_, deaf_hops_, draws_);
  archive.within(stride_, 1, plan_.longest_stride);
  archive.within(search_credit_, -1e3F, 0);
  archive.within(revisit_credit_, 0, 1);
}

}  // namespace gaussline
