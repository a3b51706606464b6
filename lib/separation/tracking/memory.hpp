// How many hops the matrix should rest on. On a steady mixture that keeps growing, so the matrix settles ever
// deeper. When the gradient shows the matrix lagging, it is cut, and a velocity takes up the drift.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "separation/plan.hpp"
#include "separation/tracking/change_monitor.hpp"
#include "separation/tracking/tracker.hpp"
#include "separation/tracking/velocity.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Memory {
 public:
  explicit Memory(const Plan& plan);

  /// For a new matrix that rests on this many hops of the stream.
  void restart(std::uint64_t stream_hops) noexcept;

  /// Call for each new hop, before the tracker sees it.
  void grow() noexcept;
  /// Call after. Until the matrix has `locked`, a lag is convergence and not drift.
  void watch(const Tracker& tracker, std::size_t rank, bool locked) noexcept;

  /// For a ChangeMonitor. The sensors' noise pulls steadily too, but is no reason to doubt a settled matrix.
  [[nodiscard]] std::span<const float> counted(const Tracker& tracker) const noexcept;

  [[nodiscard]] float hops() const noexcept { return hops_; }
  /// The stretch of the stream that the memory stands for.
  [[nodiscard]] std::uint64_t span_hops() const noexcept;
  [[nodiscard]] bool drifting() const noexcept { return velocity_.running(); }
  /// Adds the drift to a new hop's step.
  void lead(Matrix<float>& step) noexcept;

  void serialize(Archive& evidence, Archive* scratch);

 private:
  float hops_ = 0;
  std::uint64_t age_hops_ = 0;
  ChangeMonitor monitor_;
  Velocity velocity_;
};

}  // namespace gaussline
