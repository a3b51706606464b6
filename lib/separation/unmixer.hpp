// Learns the unmixing matrix: feeds the tracker new and revisited hops, and lets searches challenge it.
//
//               first search             a long search finds nothing better
//   kSearching -------------> kSettling ------------------------------------> kLocked
//                              ^    |                                           |
//                              +----+-------------------------------------------+
//                          a search wins its trial, or lag uses up the memory
//
// Outputs that leave the range of a float lead back to kSearching from anywhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "ica/tracker.hpp"
#include "ica/unmixing.hpp"
#include "separation/learning/challenger.hpp"
#include "separation/learning/identities.hpp"
#include "separation/learning/leftover_monitor.hpp"
#include "separation/learning/memory.hpp"
#include "separation/learning/search_schedule.hpp"
#include "separation/learning_window.hpp"
#include "separation/plan.hpp"
#include "separation/status/output_moments.hpp"
#include "state/state.hpp"

namespace gaussline {

/// Searches and revisits are done a little at a time, once every so many frames.
inline constexpr std::size_t kTickFrames = 32;

class Unmixer {
 public:
  explicit Unmixer(const Plan& plan);
  void reset() noexcept;

  /// Learns from a screened hop. With `flush`, also from frames that do not yet fill a hop of the window.
  void take(const InputScreen& screen, std::size_t frames, bool flush, StreamCounts& counts) noexcept;
  void tick(const InputScreen& screen) noexcept;
  /// Replaces the matrix with a batch fit to the newest frames, if that converges. For real frames; it
  /// allocates.
  bool fit_newest(std::size_t frames);
  /// Asks for a round of searches.
  void doubt() noexcept;
  /// B <- (I - step) B, for a step that was worked out elsewhere.
  void steer(Matrix<float>& step) noexcept;

  [[nodiscard]] const Unmixing& unmixing() const noexcept { return unmixing_; }
  [[nodiscard]] const std::vector<float>& powers() const noexcept { return tracker_.model().powers(); }
  [[nodiscard]] const OutputMoments& moments() const noexcept { return moments_; }
  [[nodiscard]] const Identities& identities() const noexcept { return identities_; }
  [[nodiscard]] Identities& identities() noexcept { return identities_; }
  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  [[nodiscard]] bool started() const noexcept { return phase_ != Phase::kSearching; }
  [[nodiscard]] bool locked() const noexcept { return phase_ == Phase::kLocked; }
  [[nodiscard]] std::uint64_t relocks() const noexcept { return relocks_; }
  /// It learns from one frame in this many.
  [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
  [[nodiscard]] float memory_hops() const noexcept { return memory_.hops(); }
  /// The newest frames over which the matrix has had no need to move.
  [[nodiscard]] std::uint64_t steady_frames() const noexcept {
    return memory_.drifting() ? 0 : memory_.span_hops() * stride_ * kHopFrames;
  }

  /// Whether a search has replaced the matrix since the last call.
  bool replaced() noexcept { return std::exchange(replaced_, false); }

  void serialize(State& state, Archive* scratch);

 private:
  enum class Phase { kSearching, kSettling, kLocked };

  /// A channel that goes flat may soon be back, and the hops without it would only spoil the matrix.
  bool waits_for_channel(const InputScreen& screen) noexcept;
  /// False if the stream has left the range that the matrix can handle.
  bool learn_new(Rows<const float> x) noexcept;
  bool learn(Rows<const float> x, bool unseen) noexcept;
  void revisit() noexcept;
  void follow_smoothness() noexcept;
  /// Each output's, within what a real sound can have. Returns the second longest.
  float bound_persistence() noexcept;
  void start_round(std::uint64_t since) noexcept;
  void conclude(bool better) noexcept;
  void reseat() noexcept;
  void lock() noexcept;
  void unlock() noexcept;
  /// For a new matrix of this rank, whose outputs have unit power over the newest hops.
  void restart(std::size_t rank, std::uint64_t hops) noexcept;
  void start_over() noexcept;

  Plan plan_;
  LearningWindow window_;
  Unmixing unmixing_;
  Tracker tracker_;
  Memory memory_;
  Challenger challenger_;
  SearchSchedule schedule_;
  LeftoverMonitor leftover_monitor_;
  Identities identities_;
  OutputMoments moments_;
  Phase phase_ = Phase::kSearching;
  std::size_t rank_ = 0;
  std::size_t stride_ = 1;
  bool replaced_ = false;
  std::uint64_t relocks_ = 0;
  std::size_t unusable_hops_ = 0;
  /// Hops in a row in which a channel that the matrix needs has been flat.
  std::size_t deaf_hops_ = 0;

  float search_credit_ = 0;
  float revisit_credit_ = 0;
  std::uint64_t draws_ = 0;
  // Scratch.
  std::vector<float> persistence_;
  Matrix<float> gathered_;
  Matrix<float> outputs_;
};

}  // namespace gaussline
