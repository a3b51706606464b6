#include "density/pace.hpp"

#include <algorithm>
#include <cmath>

#include "base/golden.hpp"
#include "density/layer.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kHopsAWindow = 8;
constexpr std::size_t kMostWindowsKept = 4;
constexpr std::size_t kEarlyTickFrames = 8;
constexpr std::uint64_t kEarlyFrames = 256;
constexpr std::uint64_t kFirstRefitFrames = 16;
/// So unrest grows once over a fifth of the frames are anomalies.
constexpr std::size_t kUnrestAnAnomaly = 4;
constexpr std::uint64_t kShiftsToForget = 3;
constexpr double kStrayAnomalies = 16;
constexpr double kStrayShare = 0.002;
constexpr std::size_t kPartsAFrame = 256;
constexpr float kStepsADeviate = 64;
/// The deviates' mean and deviation may be this far off, besides chance, before the model counts as stale.
constexpr double kStaleError = 0.08;

}  // namespace

Pace::Pace(std::size_t window_frames, std::size_t capacity, std::size_t shift_frames) noexcept
    : window_frames_(window_frames),
      capacity_(capacity),
      shift_frames_(shift_frames),
      gap_range_(2 * kPartsAFrame * (window_frames - capacity) / capacity) {}

std::size_t Pace::tick_frames() const noexcept {
  const std::size_t steady = std::min(kRun / 2, window_frames_ / (4 * kHopsAWindow));
  return state_.fresh < kEarlyFrames ? kEarlyTickFrames : std::max(kEarlyTickFrames, steady);
}

void Pace::watch(std::span<const float> deviates, std::size_t anomalies) noexcept {
  std::int32_t sum = 0;
  std::int32_t squares = 0;
  for (const float deviate : deviates) {
    const auto steps = static_cast<std::int16_t>(kStepsADeviate * std::min(4.0F, std::max(-4.0F, deviate)));
    sum += steps;
    squares += steps * steps;
  }
  state_.steps += sum;
  state_.squared_steps += squares;
  state_.anomalies_since_tick += anomalies;
  std::size_t& unrest = state_.unrest;
  if (anomalies == 0) {
    unrest -= std::min(unrest, deviates.size());
    return;
  }
  for (const float deviate : deviates)
    unrest = deviate > kAnomalyDeviate ? unrest + kUnrestAnAnomaly : std::max<std::size_t>(unrest, 1) - 1;
}

// The gaps vary, so that no period lines up with them. Unlike `even_place`, each counts from the last frame
// kept, so catching up can start or end anywhere.
std::size_t Pace::next_gap() noexcept {
  if (catching_up()) return 1;
  return (3 * kPartsAFrame / 2 + golden_place(state_.gaps_drawn++, gap_range_)) / kPartsAFrame;
}

Pace::Orders Pace::tick(bool refitting, bool complete) noexcept {
  state_.fresh += state_.since_tick;
  state_.recent_anomalies *= 1 - static_cast<double>(state_.since_tick) / static_cast<double>(window_frames_);
  state_.recent_anomalies += static_cast<double>(state_.anomalies_since_tick);
  state_.since_tick = state_.anomalies_since_tick = 0;
  if (!state_.shifting && state_.unrest >= kUnrestAnAnomaly * shift_frames_) {
    state_ = {.shifting = true, .holds_old_level = true};
    return {.shifted = true};
  }
  if (refitting || !refit_due(complete)) return {};
  state_.refitted_at = state_.fresh;
  start_check();
  const bool lasted =
      state_.holds_old_level && state_.fresh >= std::max(kEarlyFrames, kShiftsToForget * shift_frames_);
  state_.holds_old_level &= !lasted;
  return {.forget = lasted && state_.fresh < capacity_, .refit = true};
}

bool Pace::anomalies_recur() const noexcept {
  const auto frames = static_cast<double>(std::min<std::uint64_t>(state_.fresh, window_frames_));
  // Deep in a run of them, it is not yet known whether they are a shift.
  return state_.recent_anomalies > std::max(kStrayAnomalies, kStrayShare * frames) &&
         static_cast<double>(state_.unrest) <= kUnrestAnAnomaly * kStrayAnomalies;
}

bool Pace::refit_due(bool complete) noexcept {
  const std::uint64_t hop_frames = window_frames_ / kHopsAWindow;
  const std::uint64_t age = state_.fresh - state_.refitted_at;
  if (catching_up()) {
    // A new level must make up enough of the ring to be given a shape.
    const std::uint64_t first =
        state_.shifting ? std::max<std::uint64_t>(kFirstRefitFrames, capacity_ / 64) : kFirstRefitFrames;
    return state_.fresh >= first && age >= std::min(hop_frames, state_.refitted_at / 4);
  }
  const auto unchecked = static_cast<double>(state_.fresh - state_.checked_at);
  if (unchecked < static_cast<double>(hop_frames)) return false;
  const double mean = state_.steps / kStepsADeviate / unchecked;
  const double variance = state_.squared_steps / (kStepsADeviate * kStepsADeviate) / unchecked - mean * mean;
  const double slack = kStaleError + 2.5 / std::sqrt(unchecked);
  const bool stuck = state_.squared_steps == 0;  // Every frame was the median one.
  if (!stuck && (std::abs(mean) > slack || std::abs(variance - 1) > 2 * slack))
    state_.stale_at = state_.fresh;
  start_check();
  // A change takes a whole window to pass through.
  return !complete || state_.fresh - state_.stale_at <= window_frames_ ||
         age >= kMostWindowsKept * window_frames_;
}

void Pace::start_check() noexcept {
  state_.checked_at = state_.fresh;
  state_.steps = state_.squared_steps = 0;
}

void Pace::serialize(Archive& evidence, Archive* scratch) {
  State& s = state_;
  evidence(s.fresh, s.unrest, s.anomalies_since_tick, s.recent_anomalies, s.shifting, s.holds_old_level);
  if (scratch == nullptr) {
    // A refit may have been under way or due, so it starts one at once, and keeps refitting for a window.
    s.stale_at = s.fresh;
    return;
  }
  Archive& archive = *scratch;
  archive(s.refitted_at, s.checked_at, s.gaps_drawn, s.stale_at, s.steps, s.squared_steps);
  archive.within(s.since_tick, 0, tick_frames() - 1);
  archive.within(s.next_kept, 0, window_frames_);
}

}  // namespace gaussline::joint
