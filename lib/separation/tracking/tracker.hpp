// One Newton step a hop down the outputs' mutual information: B <- (I - S) B.
//
// With the predictor a_i, level s_i and score psi_i that the OutputScorer gives each output,
//
//   g_ij = sum psi_i (a_i * y_j) / s_i        h_ij = J_i sum (a_i * y_j)^2 / s_i^2,  J_i = E psi_i'
//
// The curvatures add up over hops, as in an information filter, so a hop in which one source is quiet counts
// for as much as it tells. Each pair then solves [H_ij K_i; K_j H_ji] [S_ij; S_ji] = [g_ij; g_ji], where K
// counts frames.
//
// For complex signals, the gradient and curvature of I and Q are pooled, which makes S complex too. It has no
// diagonal, so each output keeps its phase.
//
// Cost: one product of outputs x outputs x 256 a hop.
#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "separation/plan.hpp"
#include "separation/tracking/output_scorer.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// The memory grows by this much a hop. At 1 the first hops, taken when B was still far off, would never
/// fade.
inline constexpr float kMemoryGrowth = 0.67F;

class Tracker {
 public:
  explicit Tracker(const Plan& plan);

  /// Forgets everything, for a new matrix whose outputs have about unit variance.
  void restart() noexcept;

  void expect_noise(const Unmixing& unmixing) noexcept { scorer_.expect_noise(unmixing); }

  /// Measures a hop of outputs, remembering at most `memory_hops`. False if their size is out of all reason.
  bool observe(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept;

  /// Returns S for the last hop.
  Matrix<float>& solve() noexcept;

  [[nodiscard]] const Matrix<float>& gradient() const noexcept { return gradient_; }
  [[nodiscard]] const OutputScorer& scorer() const noexcept { return scorer_; }

  /// Without its scratch, it holds still while it measures a few hops, and then takes them for a full memory.
  void serialize(Archive& kept, Archive* scratch) {
    scorer_.serialize(kept, scratch);
    if (scratch != nullptr) return (*scratch)(curvature_, frames_, memory_hops_, warming_);
    warming_ = true;
  }

 private:
  /// Turns the scores into the gradient, and adds the hop's curvature to `keep` of the old.
  void accumulate(const ScoredHop& hop, float keep) noexcept;
  void pool_pairs() noexcept;
  void turn_step_back() noexcept;

  OutputScorer scorer_;
  Matrix<float> curvature_;
  /// K.
  std::vector<float> frames_;
  float memory_hops_ = 0;
  bool warming_ = false;
  // Scratch.
  Matrix<float> gradient_;
  Matrix<float> step_;
};

}  // namespace gaussline
