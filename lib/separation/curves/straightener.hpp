// The front of the post-nonlinear model: undoes each sensor's curve, and learns the curves as it goes.
//
// A curve starts as its channel's Gaussianizer. Once the unmixer has a matrix, joint steps refine both, with
// a gain that falls as 1 / age, so the result rests on far more frames than the window holds.
//
// The unmixer too is fed frames drawn from all over the window. Given the stream itself, it would take each
// loud or quiet passage, which meets another part of the curves, for a new mixture.
//
// Visits to old frames and the placing of knots are spread over a hop's ticks. The curves change only as a
// hop ends, together with the matrix.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "separation/curves/joint_step.hpp"
#include "separation/curves/reading_window.hpp"
#include "separation/unmixer.hpp"

namespace gaussline {

class Straightener {
 public:
  explicit Straightener(const Plan& plan);

  void reset() noexcept;

  /// At most a hop at a time. The result holds until the next call of anything.
  InputView apply(InputView in) noexcept;
  void hold(InputView in) noexcept { window_.append(in); }
  /// Does a share of the hop's work. `index` counts the ticks within the hop.
  void tick(std::size_t index, const Unmixer& unmixer) noexcept;
  /// Call at the end of each hop, in place of the unmixer's `take`. Returns whether the matrix was replaced.
  bool learn(const InputScreen& heard, Unmixer& unmixer, StreamCounts& counts) noexcept;
  /// The hop that the unmixer saw last.
  [[nodiscard]] const InputScreen& screen() const noexcept { return screen_; }

  [[nodiscard]] const SensorCurve& curve(std::size_t channel) const { return curves_.at(channel); }

  void serialize(State& state, Archive* scratch);

 private:
  /// How the readings lie on a channel's knots, in rising order of urgency.
  enum class Fit { kGood, kShrunk, kSwollen };

  InputView straighten(std::size_t frames) noexcept;
  InputView draw() noexcept;
  /// Starts from the hop that was drawn last.
  void refine(Unmixer& unmixer, float new_frames) noexcept;
  [[nodiscard]] float most_visits() const noexcept;
  [[nodiscard]] float visits_per_hop() const noexcept;
  void step(Unmixer& unmixer) noexcept;
  [[nodiscard]] Fit knots_fit(std::size_t channel) const noexcept;
  void visit(const Unmixer& unmixer, bool unhurried) noexcept;
  /// Makes the next channel's Gaussianizer.
  void place_knots() noexcept;
  /// Has the coming ticks place new knots. Refining waits until the curves have moved to them.
  void order_knots() noexcept;
  /// Places any knots that are still on order, and forgets what was measured on the old ones.
  void finish_knots() noexcept;
  void gaussianize() noexcept;
  void move_knots(Unmixer& unmixer) noexcept;

  std::size_t revisits_;
  ReadingWindow window_;
  std::vector<SensorCurve> curves_;
  /// The share of the readings below each knot when it was placed.
  std::vector<std::array<float, kCurveKnots>> shares_;
  /// While knots are on order, the new Gaussianizers of the first `placed_` channels.
  std::vector<SensorCurve> gaussianizers_;
  bool knots_ordered_ = false;
  std::size_t placed_ = 0;
  InputScreen screen_;
  JointStep joint_;
  /// The new frames that the curves rest on.
  float age_ = 0;
  /// The visits that are due.
  float credit_ = 0;
  /// Learning rests through a quiet spell, for at most as many frames as the knots had fitted before it.
  bool resting_ = false;
  float patience_ = 0;
  // Scratch.
  PlacedHop hop_;
  std::vector<float> sorted_;
  std::vector<float> spare_;
};

}  // namespace gaussline
