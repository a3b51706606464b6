// One Newton step a hop down the source model's cost less log |det B|: B <- (I - S) B.
//
// The model gives each hop's gradient g_ij and curvature h_ij. The curvatures add up over hops, as in an
// information filter, so a hop in which one source is quiet counts for as much as it tells. Each pair then
// solves [H_ij K_i; K_j H_ji] [S_ij; S_ji] = [g_ij; g_ji], where K counts frames.
//
// For complex signals, the gradient and curvature of I and Q are pooled, which makes S complex too. It has no
// diagonal, so each output keeps its phase.
//
// Cost: one product of outputs x outputs x 256 a hop.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "ica/source_model.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// The memory grows by this much a hop. At 1 the first hops, taken when B was still far off, would never
/// fade.
inline constexpr float kMemoryGrowth = 0.67F;

class Tracker {
 public:
  explicit Tracker(const SourcePriors& priors);

  /// Forgets everything, for a new matrix whose outputs have about unit variance.
  void restart() noexcept;

  /// Measures a hop of outputs, remembering at most `memory_hops`. False if their size is out of all reason.
  bool observe(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept;
  /// Returns S for the last hop.
  Matrix<float>& solve() noexcept;

  // Of the last hop. At the solution, a gradient's variance is about its curvature.
  [[nodiscard]] const Matrix<float>& gradient() const noexcept { return gradient_; }
  [[nodiscard]] const Matrix<float>& hop_curvature() const noexcept { return hop_curvature_; }
  /// From 0 to 1: how far the loudest output was above its floor.
  [[nodiscard]] float heard() const noexcept { return heard_; }

  [[nodiscard]] const SourceModel& model() const noexcept { return model_; }
  [[nodiscard]] SourceModel& model() noexcept { return model_; }

  /// Without its scratch, it holds still while it measures a few hops, and then takes them for a full memory.
  void serialize(Archive& kept, Archive* scratch);

 private:
  /// Turns the scores into the gradient, and adds the hop's curvature to `keep` of the old.
  void accumulate(const ScoredHop& hop, float keep) noexcept;
  void pool_pairs() noexcept;
  void turn_step_back() noexcept;

  SourceModel model_;
  Matrix<float> curvature_;
  /// K.
  std::vector<float> frames_;
  float memory_hops_ = 0;
  bool warming_ = false;
  // Scratch.
  float heard_ = 0;
  Matrix<float> gradient_;
  Matrix<float> hop_curvature_;
  Matrix<float> step_;
};

}  // namespace gaussline
