// When an adaptive density keeps a frame, and when it refits. Decisions are taken at ticks, a fixed count of
// frames apart.
//
// At the start, and after a lasting shift, it catches up: every frame is kept, and each refit follows a
// quarter more frames than the last. Otherwise it looks at the p-values of each eighth of the window, and
// refits if any in the last window were off, or if four windows have gone by.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "state/archive.hpp"

namespace gaussline::joint {

/// The probit of kAnomalyPValue.
inline constexpr float kAnomalyDeviate = 4.264891F;

class Pace {
 public:
  /// The ring holds `capacity` frames, to stand for the window.
  Pace(std::size_t window_frames, std::size_t capacity, std::size_t shift_frames) noexcept;

  /// For a model that has learned from this many already.
  void skip_frames(std::size_t frames) noexcept {
    state_ = {.fresh = frames, .refitted_at = frames, .checked_at = frames};
  }
  void reset() noexcept { state_ = {}; }

  [[nodiscard]] std::size_t frames_to_tick() const noexcept { return tick_frames() - state_.since_tick; }

  /// Takes in a run's deviates, of which `anomalies` are over kAnomalyDeviate, and calls `keep(t)` for the
  /// frames to be kept. The run ends at a tick at the latest; true if it does.
  bool take(std::span<const float> deviates, std::size_t anomalies, auto keep) noexcept {
    watch(deviates, anomalies);
    for (; state_.next_kept < deviates.size(); state_.next_kept += next_gap()) keep(state_.next_kept);
    state_.next_kept -= deviates.size();
    state_.since_tick += deviates.size();
    return frames_to_tick() == 0;
  }

  struct Orders {
    bool shifted = false;
    /// The new level has lasted, and the frames from before it would only blur it.
    bool forget = false;
    bool refit = false;
  };
  /// `complete` is whether the model has a map for every channel.
  Orders tick(bool refitting, bool complete) noexcept;

  /// Whether, by the last tick, the window had held more than a stray few.
  [[nodiscard]] bool anomalies_recur() const noexcept;
  /// From a shift until `end_shift`.
  [[nodiscard]] bool shifting() const noexcept { return state_.shifting; }
  void end_shift() noexcept {
    state_.shifting = false;
    state_.unrest = 0;
    state_.recent_anomalies = 0;
  }

  void serialize(Archive& evidence, Archive* scratch);

 private:
  [[nodiscard]] bool catching_up() const noexcept { return state_.fresh < 2 * capacity_; }
  [[nodiscard]] std::size_t tick_frames() const noexcept;
  void watch(std::span<const float> deviates, std::size_t anomalies) noexcept;
  std::size_t next_gap() noexcept;
  bool refit_due(bool complete) noexcept;
  void start_check() noexcept;

  struct State {
    /// Frames from the start, or the last shift, to the last tick. The next three are on this scale.
    std::uint64_t fresh = 0;
    std::uint64_t refitted_at = 0;
    std::uint64_t checked_at = 0;
    std::uint64_t stale_at = 0;
    std::size_t since_tick = 0;
    std::size_t next_kept = 0;
    std::uint64_t gaps_drawn = 0;
    /// A CUSUM of anomalies: it rises with each, and falls with each other frame.
    std::size_t unrest = 0;
    std::size_t anomalies_since_tick = 0;
    /// Exponentially weighted, with the window as time constant.
    double recent_anomalies = 0;
    bool shifting = false;
    bool holds_old_level = false;
    /// Of the deviates since the check, in whole steps so that the order of adding does not matter.
    double steps = 0;
    double squared_steps = 0;
  };

  std::size_t window_frames_;
  std::size_t capacity_;
  std::size_t shift_frames_;
  /// How far the gaps between kept frames vary, in parts of a frame.
  std::size_t gap_range_;
  State state_;
};

}  // namespace gaussline::joint
