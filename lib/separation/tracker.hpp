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
// Sensor noise is shared between the outputs, so a moment or a band that holds nothing else would pull B
// towards separating the noise. The quietest that any output has been bounds that noise, and the predictors
// and levels are floored above the bound.
//
// For complex signals, the gradient and curvature of I and Q are pooled, which makes S complex too. It has no
// diagonal, so each output keeps its phase.
//
// Cost: one product of outputs x outputs x 256 a hop.
#pragma once

#include <cstddef>
#include <vector>

#include "base/archive.hpp"
#include "base/matrix.hpp"
#include "marginal/score_estimator.hpp"
#include "separation/complex_output.hpp"
#include "separation/pause_detector.hpp"
#include "separation/plan.hpp"
#include "separation/predictor.hpp"
#include "separation/unmixing.hpp"

namespace gaussline {

/// The memory grows by this much a hop. At 1 the first hops, taken when B was still far off, would never
/// fade.
inline constexpr float kMemoryGrowth = 0.67F;

class Tracker {
 public:
  explicit Tracker(const Plan& plan);

  /// Forgets everything, for a new matrix whose outputs have about unit variance.
  void restart() noexcept;

  /// Works out how much of the channels' noise each output lets through.
  void expect_noise(const Unmixing& unmixing) noexcept;

  /// Measures a hop of outputs, remembering at most `memory_hops`. False if their size is out of all reason.
  bool observe(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept;

  /// Returns S for the last hop.
  Matrix<float>& solve() noexcept;

  [[nodiscard]] const Matrix<float>& gradient() const noexcept { return gradient_; }

  /// Each output's recent power, which does not fade while it is silent.
  [[nodiscard]] const std::vector<float>& powers() const noexcept { return powers_; }
  /// How many outputs hold only noise just now, or may.
  [[nodiscard]] std::size_t pausing() const noexcept;
  /// Whether any output is far from white.
  [[nodiscard]] bool coloured() const noexcept;

  void serialize(Archive& archive);

 private:
  struct Output {
    ScoreEstimator score;
    Predictor predictor;
    PauseDetector pause;

    float residual_power = 0;
    /// Its power if each channel held only noise, independent and as strong as the channel's signal.
    float noise_gain = 0;
    /// K_i.
    float frames = 0;
  };

  struct Level {
    float squared;
    /// From 0 to 1: how far the hop stands above the floors.
    float trust;
  };

  /// Fills row i of `covariances_`, and refits the predictor.
  void follow_spectrum(std::size_t i, const float* y, bool measure) noexcept;
  /// Decides whether the output is paused or sounding, given the most that any has of its usual power, and
  /// scores it.
  void weigh_output(std::size_t i, const Matrix<float>& y, bool unseen, float loudest_ratio) noexcept;
  /// Turns the scores into the gradient, and adds the hop's curvature to `keep` of the old.
  void accumulate(const Matrix<float>& y, float keep) noexcept;
  /// Fills row i of `scores_`, `responses_` and `weights_`.
  void score_output(std::size_t i, const float* y, bool unseen, bool sounding) noexcept;

  /// The same for I and Q together, when `i` is the first of a circular pair.
  void score_envelope(std::size_t i, const Matrix<float>& y, bool unseen, bool sounding) noexcept;
  /// Follows the output's usual level, and returns what to make of a hop of power `now`.
  Level follow_level(std::size_t i, float now, float noise_floor, bool sounding) noexcept;
  [[nodiscard]] float novelty(bool unseen) const noexcept;
  void ignore(std::size_t i) noexcept;
  const Matrix<float>& align(const Matrix<float>& y) noexcept;
  void pool_pairs() noexcept;
  void turn_step_back() noexcept;

  bool sound_;
  bool predicts_;
  /// One for each known source, or else none.
  std::vector<ScoreEstimator> known_;
  /// One for each I and Q pair, or else none.
  std::vector<ComplexOutput> pairs_;
  std::vector<Output> outputs_;
  std::vector<float> powers_;
  Matrix<float> curvature_;
  float memory_hops_ = 0;
  std::size_t visits_ = 0;
  /// At least the channels' noise-to-signal ratio; 0 until measured.
  float noise_bound_ = 0;
  // Scratch.
  Matrix<float> gradient_;
  Matrix<float> step_;
  Matrix<float> scores_;
  Matrix<float> work_;
  Matrix<float> aligned_;
  Matrix<float> covariances_;
  Matrix<float> responses_;
  std::vector<float> weights_;
  /// 0 for a paused output, else 1.
  std::vector<float> heard_;
  std::vector<float> hop_powers_;
};

}  // namespace gaussline
