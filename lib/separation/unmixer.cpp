#include "separation/unmixer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <utility>

#include "base/tune.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kTicksPerHop = kHopFrames / kTickFrames;
/// Steps this small are at the limit of a float's precision.
constexpr float kLongestMemoryHops = 16384;
constexpr std::size_t kUnusableHopsBeforeRestart = 8;
constexpr std::uint64_t kLongestRestHops = 4096;
/// Slow signals stay alike for many frames, so a revisit draws short runs from all over the window.
constexpr std::size_t kRevisitRunFrames = 16;

}  // namespace

Unmixer::Unmixer(const Plan& plan, double highpass_cutoff)
    : plan_(plan),
      window_(plan.channels, plan.window_hops, highpass_cutoff),
      unmixing_(plan.outputs, plan.channels),
      tracker_(plan.outputs, plan.sound),
      challenger_(plan),
      jump_monitor_(plan.outputs, TUNE(FAST, 8)),
      drift_monitor_(plan.outputs, TUNE(SLOW, 32)),
      monitor_(plan.outputs),
      gathered_(plan.channels, kHopFrames),
      outputs_(plan.outputs, kHopFrames) {}

void Unmixer::reset() noexcept {
  window_.reset();
  state_ = {};
  start_over();
}

void Unmixer::start_over() noexcept {
  state_ = {
      .replaced = true, .relocks = state_.relocks, .epoch = window_.hops(), .suspect_from = window_.hops()};
  rank_ = 0;
  unmixing_.reset();
  tracker_.restart();
  monitor_.reset();
  challenger_.stop();
}

bool Unmixer::replaced() noexcept { return std::exchange(state_.replaced, false); }

void Unmixer::take(const InputScreen& screen, std::size_t frames, bool flush, StreamCounts& counts) noexcept {
  const std::uint64_t hops_before = window_.hops();
  window_.append(screen, frames);
  if (window_.hops() > hops_before) {
    if (state_.started) learn_new(window_.hop(hops_before), counts);
    schedule_search();
  }
  if (flush && state_.started && frames > 0 && window_.frames() % kHopFrames != 0) {
    window_.copy(window_.frames() - kHopFrames, kHopFrames, gathered_);
    learn(gathered_, false);
  }
  if (!unmixing_.update_patterns(flush ? 1e-4F : 0.2F)) {
    ++counts.recoveries;
    start_over();
  }
}

void Unmixer::learn_new(Rows<const float> x, StreamCounts& counts) noexcept {
  state_.memory_hops = std::min(state_.memory_hops + TUNE(GROW, 0.67F), kLongestMemoryHops);
  if (learn(x, true)) {
    state_.unusable_hops = 0;
    monitor_.observe(outputs_, kLongestMemoryHops);
    watch_for_change(x);
  } else if (++state_.unusable_hops >= kUnusableHopsBeforeRestart) {
    ++counts.recoveries;
    start_over();
  }
}

bool Unmixer::learn(Rows<const float> x, bool unseen) noexcept {
  multiply(outputs_, unmixing_.filters(), x);
  // Revisits add noise of their own, which a longer average takes out again.
  const float memory = state_.memory_hops * (plan_.revisits > 0 ? TUNE(RMEM, 2) : 1);
  if (!tracker_.observe(outputs_, unseen, memory)) return false;
  const float size = tracker_.solve();
  if (size > 0) unmixing_.move(tracker_.step(), size);
  return true;
}

void Unmixer::tick(const InputScreen& screen) noexcept {
  if (challenger_.busy()) {
    for (state_.search_credit += plan_.search_slices;
         state_.search_credit >= kTicksPerHop && challenger_.busy(); state_.search_credit -= kTicksPerHop) {
      const auto verdict = challenger_.advance(window_, screen, unmixing_, tracker_, outputs_);
      if (verdict != Challenger::Verdict::kPending) conclude(verdict == Challenger::Verdict::kBetter);
    }
    state_.search_credit %= kTicksPerHop;
  }
  if (!state_.started) return;
  state_.revisit_credit += state_.locked ? plan_.revisits : plan_.revisits_while_locking;
  for (; state_.revisit_credit >= kTicksPerHop; state_.revisit_credit -= kTicksPerHop) revisit();
}

void Unmixer::revisit() noexcept {
  const auto remembered = static_cast<std::uint64_t>(std::ceil(state_.memory_hops / TUNE(GROW, 0.67F)));
  const std::uint64_t hops = std::max<std::uint64_t>(
      1, std::min({window_.hops() - state_.epoch, remembered, std::uint64_t{window_.capacity()}}));
  const auto draw = [this](std::uint64_t choices) {
    state_.random = state_.random * 6364136223846793005U + 1442695040888963407U;
    return (state_.random >> 33) % choices;
  };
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

void Unmixer::watch_for_change(Rows<const float> x) noexcept {
  const float jump = jump_monitor_.observe(tracker_.gradient(), rank_);
  const float drift = drift_monitor_.observe(tracker_.gradient(), rank_);
  if (TUNE(DEBUG, 0) > 1)
    std::fprintf(stderr, "hop %d jump %.1f drift %.1f mem %.1f\n", (int)window_.hops(), jump, drift,
                 state_.memory_hops);
  if (jump > TUNE(JUMP, 5)) suspect_change();
  const float excess = drift - (plan_.sound ? TUNE(DRIFT, 3) : TUNE(SDRIFT, 1000));
  if (excess > 0) {
    state_.memory_hops = std::max(state_.memory_hops * std::exp(-std::min(TUNE(CUT, 0.05F) * excess, 0.3F)),
                                  std::min(state_.memory_hops, TUNE(MINMEM, 4)));
  }
  // With fewer outputs than channels, a new source or a turning mixture shows in what they leave over.
  if (rank_ < plan_.channels && window_.hops() % 4 == 0) {
    const float share = unexplained_share(x);
    if (state_.residual_share > 0 && share > 10 * state_.residual_share) suspect_change();
    state_.residual_share = std::max(1e-6F, state_.residual_share > 0
                                                ? state_.residual_share + (share - state_.residual_share) / 16
                                                : share);
  }
}

float Unmixer::unexplained_share(Rows<const float> x) const noexcept {
  constexpr std::size_t kFrames = 32;
  float worst = 0;
  for (std::size_t c = 0; c < plan_.channels; ++c) {
    std::array<float, kFrames> rest;
    std::copy_n(x[c], kFrames, rest.begin());
    for (std::size_t i = 0; i < plan_.outputs; ++i) {
      const auto weight = static_cast<float>(unmixing_.patterns()[i][c]);
      for (std::size_t t = 0; t < kFrames; ++t) rest[t] -= weight * outputs_[i][t];
    }
    double left = 0;
    double whole = 0;
    for (std::size_t t = 0; t < kFrames; ++t) {
      left += static_cast<double>(rest[t]) * rest[t];
      whole += static_cast<double>(x[c][t]) * x[c][t];
    }
    if (left > 0) worst = std::max(worst, static_cast<float>(left / (left + whole)));
  }
  return worst;
}

void Unmixer::suspect_change() noexcept {
  if (state_.rest_hops == 0) return;  // a round of searches is under way
  if (TUNE(DEBUG, 0)) std::fprintf(stderr, "  suspect at %d\n", (int)window_.hops());
  challenger_.stop();
  state_.rest_hops = 0;
  state_.suspect_from = window_.hops() - std::min<std::uint64_t>(window_.hops(), 3);
  state_.next_search = window_.hops();
}

void Unmixer::schedule_search() noexcept {
  const std::size_t hops =
      std::min<std::uint64_t>(window_.hops() - state_.suspect_from, plan_.longest_search_hops);
  if (challenger_.busy() || window_.hops() < state_.next_search || hops < plan_.shortest_search_hops) return;
  double margin = state_.locked ? TUNE(MLOCK, 0.1F) : TUNE(MACQ, 0.03F);
  if (!plan_.sound) margin += TUNE(MSLOW, 0.02F) * static_cast<double>(plan_.outputs);
  challenger_.start(window_, hops, state_.started ? margin : -std::numeric_limits<double>::infinity());
}

void Unmixer::conclude(bool better) noexcept {
  RotationSearch& search = challenger_.search();
  const std::uint64_t end = search.first_hop() + search.hops();
  state_.next_search = end + (search.hops() + 1) / 2;
  if (better) {
    unmixing_.set(search.filters(), search.times_covariance(search.filters()));
    rank_ = search.rank();
    tracker_.restart();
    jump_monitor_.reset();
    drift_monitor_.reset();
    monitor_.reset();
    state_.relocks += state_.locked ? 1 : 0;
    state_.started = state_.replaced = true;
    state_.locked = false;
    state_.rest_hops = 0;
    state_.epoch = search.first_hop();
    state_.memory_hops = TUNE(GROW, 0.67F) * static_cast<float>(window_.hops() - state_.epoch);
    state_.residual_share = 0;
    return;
  }
  if (!state_.started) return;
  if (rank_ < plan_.channels && search.rank() == rank_)
    unmixing_.fit_patterns(search.times_covariance(unmixing_.filters()));
  state_.locked = state_.locked || search.hops() >= plan_.locking_search_hops;
  if (search.hops() == plan_.longest_search_hops) {
    state_.rest_hops =
        std::min(kLongestRestHops, 4 * std::max<std::uint64_t>(state_.rest_hops, search.hops()));
    state_.next_search = end + state_.rest_hops;
  }
}

void Unmixer::serialize(Archive& archive) {
  State& s = state_;
  archive(window_, unmixing_, tracker_, challenger_, jump_monitor_, drift_monitor_, monitor_, rank_);
  archive(s.started, s.locked, s.replaced, s.relocks, s.epoch, s.suspect_from, s.next_search, s.rest_hops,
          s.unusable_hops, s.random, s.residual_share);
  archive.within(s.memory_hops, 0, kMaxWindowFrames);
  archive.within(s.search_credit, 0, kTicksPerHop);
  archive.within(s.revisit_credit, 0, kTicksPerHop);
}

}  // namespace gaussline
