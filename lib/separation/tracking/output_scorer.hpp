// What each output's samples say about its source: the likelihood's side of the tracker's step.
//
// Output i is filtered by its own predictor a_i and divided by its level s_i in this hop, and psi_i is the
// Parzen score of the result. A flat output keeps its usual level, and one that is also slow is not filtered.
//
// Sensor noise is shared between the outputs, so a moment or a band that holds nothing else would pull B
// towards separating the noise. The quietest that any output has been bounds that noise, and the predictors
// and levels are floored above the bound.
#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "ica/unmixing.hpp"
#include "marginal/score_estimator.hpp"
#include "separation/plan.hpp"
#include "separation/tracking/complex_output.hpp"
#include "separation/tracking/flatness.hpp"
#include "separation/tracking/pause_detector.hpp"
#include "separation/tracking/predictor.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// A row or an element for each output.
struct ScoredHop {
  explicit ScoredHop(std::size_t size);

  /// The hop, with any non-circular pair turned.
  const Matrix<float>* outputs = nullptr;
  /// g_ij is weights[i] times the dot product of scores[i] and outputs[j].
  Matrix<float> scores;
  std::vector<float> weights;
  /// h_ij is the dot product of responses[i] and covariances[j].
  Matrix<float> responses;
  Matrix<float> covariances;
  /// What the hop is worth.
  std::vector<float> frames;
  /// 0 for a paused output, else 1.
  std::vector<float> heard;
};

class OutputScorer {
 public:
  explicit OutputScorer(const Plan& plan);

  void restart() noexcept;

  /// Works out how much of the channels' noise each output lets through.
  void expect_noise(const Unmixing& unmixing) noexcept;

  /// Null if the outputs' size is out of all reason. The result holds until the next call.
  const ScoredHop* score(const Matrix<float>& hop, bool unseen) noexcept;

  /// For the last hop: 0 for an output so weak that it may have been mostly noise, else 1.
  [[nodiscard]] const std::vector<float>& clear() const noexcept { return clear_; }
  /// Each output's recent power, which does not fade while it is silent.
  [[nodiscard]] const std::vector<float>& powers() const noexcept { return powers_; }
  /// How many outputs hold only noise just now, or may.
  [[nodiscard]] std::size_t pausing() const noexcept;
  /// Whether any output is far from white.
  [[nodiscard]] bool coloured() const noexcept;
  /// Whether a hop of some output may hold only a few independent values, with no predictor to mend that.
  [[nodiscard]] bool slow() const noexcept;
  /// One for each I and Q pair, or else none.
  [[nodiscard]] const std::vector<ComplexOutput>& pairs() const noexcept { return pairs_; }
  [[nodiscard]] std::size_t visits() const noexcept { return visits_; }

  void serialize(Archive& kept, Archive* scratch);

 private:
  struct Output {
    [[nodiscard]] bool slow() const noexcept { return flatness.flat() && predictor.slow(); }

    ScoreEstimator score;
    Predictor predictor;
    PauseDetector pause;
    Flatness flatness;

    float residual_power = 0;
    /// Its power if each channel held only noise, independent and as strong as the channel's signal.
    float noise_gain = 0;
  };

  struct Level {
    float squared;
    /// From 0 to 1: how far the hop stands above the floors.
    float trust;
  };

  /// Fills in the output's covariances, and refits its predictor.
  void follow_spectrum(std::size_t i, const float* y, bool measure) noexcept;
  /// Decides whether the output is paused or sounding, given the most that any has of its usual power, and
  /// scores it.
  void weigh_output(std::size_t i, const Matrix<float>& y, bool unseen, float loudest_ratio) noexcept;
  void score_output(std::size_t i, const float* y, bool unseen, bool sounding) noexcept;
  /// The same for I and Q together, when `i` is the first of a circular pair.
  void score_envelope(std::size_t i, const Matrix<float>& y, bool unseen, bool sounding) noexcept;
  /// Follows the output's usual level, and returns what to make of a hop of power `now`.
  Level follow_level(std::size_t i, float now, float noise_floor, bool sounding) noexcept;
  [[nodiscard]] float novelty(std::size_t i, bool unseen) const noexcept;
  void ignore(std::size_t i) noexcept;
  const Matrix<float>& align(const Matrix<float>& y) noexcept;

  bool sound_;
  bool predicts_;
  /// One for each known source, or else none.
  std::vector<ScoreEstimator> known_;
  std::vector<ComplexOutput> pairs_;
  std::vector<Output> outputs_;
  std::vector<float> powers_;
  std::size_t visits_ = 0;
  /// At least the channels' noise-to-signal ratio; 0 until measured.
  float noise_bound_ = 0;
  // Scratch.
  ScoredHop hop_;
  Matrix<float> work_;
  Matrix<float> aligned_;
  std::vector<float> hop_powers_;
  std::vector<float> clear_;
};

}  // namespace gaussline
