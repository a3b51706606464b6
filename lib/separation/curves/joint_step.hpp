// A Gauss-Newton step for the curves g and the matrix B together, down
//
//   sum H(y_i) - log |det B| - sum E log g_c',      y = B g(x).
//
// The unknowns are the curves' values at their knots, and S in B <- (I - S) B. With psi the outputs' Parzen
// scores, one frame's gradient is psi y' - I for S, and (B' psi)_c dg_c - dg_c' / g_c' for a knot. The
// curvature is the mean outer product of those gradients (the empirical Fisher information).
//
// Cost: with P = channels (25 + channels) unknowns, O(P) a frame, P^2 / 2 more for a frame that adds to the
// curvature, and P^3 / 6 a step.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "ica/unmixing.hpp"
#include "marginal/score_estimator.hpp"
#include "separation/curves/curve.hpp"
#include "separation/curves/placed_hop.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// How many frames fell below each knot, and last how many there were.
using KnotCounts = std::array<float, kCurveKnots + 1>;

class JointStep {
 public:
  explicit JointStep(std::size_t channels);

  /// Forgets the scores and the curvature, for a new matrix or new knots.
  void restart() noexcept;

  /// Adds a hop of frames, each worth `novelty` new ones. It drops the unusable ones from `hop`.
  /// Only if `unhurried` may they add to the curvature, which costs several times the rest.
  void measure(PlacedHop& hop, std::span<const SensorCurve> curves, const Unmixing& unmixing, float novelty,
               bool unhurried) noexcept;
  [[nodiscard]] std::size_t visits() const noexcept { return visits_; }
  [[nodiscard]] KnotCounts counts_below(std::size_t channel) const noexcept;

  /// Moves the curves by this share of the step, and returns the same share of S. Measuring starts afresh.
  Matrix<float>& take(std::span<SensorCurve> curves, float gain) noexcept;
  /// The decrease that the quadratic model predicts for the whole of that step, in nats a frame.
  [[nodiscard]] double promise() const noexcept { return promise_; }

  void serialize(Archive& archive);

 private:
  void count(const PlacedHop& hop, std::span<const SensorCurve> curves) noexcept;
  void score_outputs(const PlacedHop& hop, const Unmixing& unmixing, std::size_t frames,
                     float novelty) noexcept;
  void fill_gradients(const PlacedHop& hop, std::span<const SensorCurve> curves, const Unmixing& unmixing,
                      std::size_t frames) noexcept;
  void restrain(std::size_t channel, const SensorCurve& curve) noexcept;
  void bend(std::size_t channel, SensorCurve& curve, double gain) const noexcept;
  [[nodiscard]] double safe_gain(double gain) const noexcept;
  void clear_sums() noexcept;

  [[nodiscard]] std::size_t entry(std::size_t i, std::size_t j) const noexcept {
    return channels_ * (kCurveKnots + i) + j;
  }

  std::size_t channels_;
  std::vector<ScoreEstimator> scores_;
  std::vector<float> powers_;
  std::size_t visits_ = 0;
  float frames_ = 0;
  std::vector<double> gradient_;
  /// For each channel, the frames in each piece, between those past either end.
  std::vector<KnotCounts> counts_;
  /// The lower triangle of an exponentially weighted sum, and its frames.
  Matrix<float> curvature_;
  float curvature_frames_ = 0;
  // Scratch.
  std::vector<double> solution_;
  double promise_ = 0;
  Matrix<float> outputs_;
  Matrix<float> psi_;
  Matrix<float> transposed_;
  Matrix<float> pulls_;
  Matrix<float> gradients_;
  Matrix<double> system_;
  Matrix<float> step_;
};

}  // namespace gaussline
