// Learns the unmixing matrix: feeds the tracker new and revisited hops, and lets searches challenge it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "ica/unmixing.hpp"
#include "separation/learning_window.hpp"
#include "separation/plan.hpp"
#include "separation/search/challenger.hpp"
#include "separation/search/search_schedule.hpp"
#include "separation/status/output_monitor.hpp"
#include "separation/tracking/change_monitor.hpp"
#include "separation/tracking/leftover_monitor.hpp"
#include "separation/tracking/memory.hpp"
#include "separation/tracking/tracker.hpp"
#include "state/state.hpp"

namespace gaussline {

/// Searches and revisits are done a little at a time, once every so many frames.
inline constexpr std::size_t kTickFrames = 32;

class Unmixer {
 public:
  Unmixer(const Plan& plan, double highpass_cutoff);

  void reset() noexcept;

  /// Learns from a screened hop. With `flush`, also from frames that do not yet fill a hop of the window.
  void take(const InputScreen& screen, std::size_t frames, bool flush, StreamCounts& counts) noexcept;
  void tick(const InputScreen& screen) noexcept;
  /// Shows the monitor a hop of the stream, if the hops that are learned from are not that.
  void describe(Rows<const float> x) noexcept;
  /// B <- (I - step) B, for a step that was worked out elsewhere.
  void steer(Matrix<float>& step) noexcept;

  [[nodiscard]] const Unmixing& unmixing() const noexcept { return unmixing_; }
  [[nodiscard]] const OutputScorer& scorer() const noexcept { return tracker_.scorer(); }
  [[nodiscard]] const OutputMonitor& monitor() const noexcept { return monitor_; }
  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  [[nodiscard]] bool started() const noexcept { return rank_ > 0; }
  [[nodiscard]] bool locked() const noexcept { return locked_; }
  /// Locked, and for long enough to be believed, which is longer the more often locks have been lost.
  [[nodiscard]] bool proven() const noexcept;
  [[nodiscard]] std::uint64_t relocks() const noexcept { return relocks_; }
  [[nodiscard]] float memory_hops() const noexcept { return memory_.hops(); }
  /// The newest hops over which the matrix has had no need to move.
  [[nodiscard]] std::uint64_t steady_hops() const noexcept {
    return memory_.drifting() ? 0 : memory_.span_hops();
  }
  /// Whether a search has replaced the matrix since the last call.
  bool replaced() noexcept { return std::exchange(replaced_, false); }

  void serialize(State& state, Archive* scratch);

 private:
  /// A channel that goes flat may soon be back, and the hops without it would only spoil the matrix.
  bool waits_for_channel(const InputScreen& screen) noexcept;
  void start_round(std::uint64_t since) noexcept;
  /// False if the stream has left the range that the matrix can handle.
  bool learn_new(Rows<const float> x) noexcept;
  bool learn(Rows<const float> x, bool unseen) noexcept;
  void revisit() noexcept;
  void watch_for_jump(Rows<const float> x) noexcept;
  void challenge_if_due() noexcept;
  void conclude(Challenger::Verdict verdict) noexcept;
  /// For a new matrix of this rank, fitted to the hops from `epoch` on.
  void restart(std::size_t rank, std::uint64_t epoch) noexcept;
  void start_over() noexcept;

  Plan plan_;
  LearningWindow window_;
  Unmixing unmixing_;
  Tracker tracker_;
  Memory memory_;
  Challenger challenger_;
  SearchSchedule schedule_;
  ChangeMonitor jump_monitor_;
  LeftoverMonitor leftover_monitor_;
  OutputMonitor monitor_;
  /// 0 until the first search ends.
  std::size_t rank_ = 0;
  /// The hops from this one on are believed to come from one mixture.
  std::uint64_t epoch_ = 0;
  bool locked_ = false;
  bool replaced_ = false;
  std::uint64_t relocks_ = 0;
  /// Locks lost in quick succession.
  std::uint64_t brief_locks_ = 0;
  std::size_t unusable_hops_ = 0;
  /// Hops in a row in which a channel that the matrix needs has been flat.
  std::size_t deaf_hops_ = 0;
  float search_credit_ = 0;
  float revisit_credit_ = 0;
  std::uint64_t draws_ = 0;
  // Scratch.
  Matrix<float> gathered_;
  Matrix<float> outputs_;
};

}  // namespace gaussline
