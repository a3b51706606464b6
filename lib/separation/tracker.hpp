// One Newton step a hop down the outputs' mutual information: B <- (I - S) B.
//
// Output i is filtered by its own predictor a_i and divided by its level s_i in this hop. With psi_i the
// Parzen score of the result,
//
//   g_ij = sum psi_i (a_i * y_j) / s_i        h_ij = J_i sum (a_i * y_j)^2 / s_i^2,  J_i = E psi_i'
//
// The curvatures add up over hops, as in an information filter, so a hop in which one source is quiet counts
// for as much as it tells. Each pair then solves [H_ij K_i; K_j H_ji] [S_ij; S_ji] = [g_ij; g_ji], where K
// counts frames.
//
// Cost: two products of outputs x channels x 256 a hop.
#pragma once

#include <cstddef>
#include <vector>

#include "base/archive.hpp"
#include "base/matrix.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline {

class Tracker {
 public:
  /// `sound` turns on the predictors and the hop-by-hop levels.
  Tracker(std::size_t outputs, bool sound);

  /// Forgets everything, for a new matrix whose outputs have about unit variance.
  void restart() noexcept;

  /// Measures a hop of outputs, remembering at most `memory_hops`. False if their size is out of all reason.
  bool observe(const Matrix<float>& y, bool unseen, float memory_hops) noexcept;

  /// Turns the last hop's gradient into `step()`, and returns its size in unit-variance terms.
  float solve() noexcept;

  [[nodiscard]] const Matrix<float>& gradient() const noexcept { return gradient_; }
  [[nodiscard]] const Matrix<float>& step() const noexcept { return step_; }
  /// An output's recent power, which does not fade while it is silent.
  [[nodiscard]] float power(std::size_t output) const noexcept { return outputs_[output].power; }
  /// How far the data tell two outputs apart: 0 for two Gaussians with the same spectrum, 1 for Laplacians.
  [[nodiscard]] float contrast(std::size_t i, std::size_t j) const noexcept;

  void serialize(Archive& archive);

 private:
  struct Output {
    ScoreEstimator score;
    float power = 1;
    float residual_power = 0;
    /// K_i.
    float frames = 0;
  };

  bool sound_;
  std::vector<Output> outputs_;
  Matrix<float> curvature_;
  float memory_hops_ = 0;
  std::size_t visits_ = 0;
  // Scratch.
  Matrix<float> gradient_;
  Matrix<float> step_;
  Matrix<float> scores_;
  Matrix<float> work_;
  Matrix<float> lag_products_;
  Matrix<float> tap_products_;
  std::vector<float> weights_;
};

}  // namespace gaussline
