// Learns the unmixing matrix: decides when to search, what to revisit and how much to remember.
#pragma once

#include <cstddef>
#include <cstdint>

#include "separation/challenger.hpp"
#include "separation/change_monitor.hpp"
#include "separation/learning_window.hpp"
#include "separation/output_monitor.hpp"
#include "separation/plan.hpp"
#include "separation/tracker.hpp"
#include "separation/unmixing.hpp"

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

  [[nodiscard]] Unmixing& unmixing() noexcept { return unmixing_; }
  [[nodiscard]] const Tracker& tracker() const noexcept { return tracker_; }
  [[nodiscard]] const OutputMonitor& monitor() const noexcept { return monitor_; }
  [[nodiscard]] bool started() const noexcept { return state_.started; }
  [[nodiscard]] bool locked() const noexcept { return state_.locked; }
  [[nodiscard]] std::uint64_t relocks() const noexcept { return state_.relocks; }
  /// Hops that the matrix rests on. It drops to 0 when a search replaces the matrix.
  [[nodiscard]] float memory_hops() const noexcept { return state_.memory_hops; }
  /// Whether a search has replaced the matrix since the last call.
  bool replaced() noexcept;

  void serialize(Archive& archive);

 private:
  struct State {
    bool started = false;
    bool locked = false;
    bool replaced = false;
    std::uint64_t relocks = 0;
    float memory_hops = 0;
    /// Hops from this one on are believed to come from one mixture.
    std::uint64_t epoch = 0;
    /// Searches look back no further than this hop, and the next is not before that one.
    std::uint64_t suspect_from = 0;
    std::uint64_t next_search = 0;
    /// Hops between searches once they find nothing; 0 while they still might.
    std::uint64_t rest_hops = 0;
    std::size_t unusable_hops = 0;
    std::size_t search_credit = 0;
    std::size_t revisit_credit = 0;
    std::uint64_t random = 1;
    float residual_share = 0;
  };

  void learn_new(Rows<const float> x, StreamCounts& counts) noexcept;
  bool learn(Rows<const float> x, bool unseen) noexcept;
  void revisit() noexcept;
  void watch_for_change(Rows<const float> x) noexcept;
  [[nodiscard]] float unexplained_share(Rows<const float> x) const noexcept;
  void suspect_change() noexcept;
  void schedule_search() noexcept;
  void conclude(bool better) noexcept;
  void start_over() noexcept;

  Plan plan_;
  LearningWindow window_;
  Unmixing unmixing_;
  Tracker tracker_;
  Challenger challenger_;
  ChangeMonitor jump_monitor_;
  ChangeMonitor drift_monitor_;
  OutputMonitor monitor_;
  State state_;
  std::size_t rank_ = 0;
  // Scratch.
  Matrix<float> gathered_;
  Matrix<float> outputs_;
};

}  // namespace gaussline
