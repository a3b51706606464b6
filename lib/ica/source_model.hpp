// The one model of the sources, from which the tracker takes its scores and the trial its costs. An output y
// costs a weighted mean of two terms, for real and complex signals alike:
//
//   shape      -log f(y / u) + log u     f is a Parzen estimate, and u the output's usual level.
//   spectrum   -log g(e / s) + log s     e is the error of linear prediction, s its level in this hop,
//                                        and g its own Parzen estimate.
//
// The first tells apart sources that are not Gaussian, and the second those whose spectra or levels differ.
// Each counts through its curvature, so the term that tells more decides.
//
// Both are taken as if each output had noise of its own at a floor. So a moment or a band that holds only the
// sensors' noise, which all the outputs share, has no say, and a source that pauses keeps its place.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "dsp/input_screen.hpp"
#include "ica/complex_output.hpp"
#include "ica/predictor.hpp"
#include "marginal/score_estimator.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// What is known of the sources beforehand.
struct SourcePriors {
  std::size_t outputs;
  bool complex;
  /// Sound has deep pauses and valleys in which to tell its sources apart. Biosignals and sensors have more
  /// sources than channels, and their faint bands hold those that matter least.
  bool sound;
  /// Each output's histogram on `unit_grid()`, or none.
  std::vector<BinValues> known;
};

/// A row or an element for each output.
struct ScoredHop {
  explicit ScoredHop(std::size_t size, bool complex);

  /// The hop, with any non-circular pair turned.
  const Matrix<float>* outputs = nullptr;
  /// The gradient g_ij is weights[i] times the dot product of scores[i] and outputs[j].
  Matrix<float> scores;
  std::vector<float> weights;
  /// The curvature h_ij is the dot product of responses[i] and covariances[j].
  Matrix<float> responses;
  Matrix<float> covariances;
  /// What the hop is worth.
  std::vector<float> frames;
  /// From 0 to 1: the output's power over that power plus its floor.
  std::vector<float> heard;
};

class SourceModel {
 public:
  explicit SourceModel(const SourcePriors& priors);

  /// Forgets everything, for outputs of about unit power.
  void restart() noexcept;
  /// The same, for outputs whose usual powers and floors are given and then stay as they are.
  void restart(std::span<const float> powers, std::span<const float> floors) noexcept;

  /// The input's rounding is noise too, and coarse samples raise the floors.
  void hear_rounding(const Matrix<float>& filters, const InputScreen& screen) noexcept;

  /// Learns from a hop, with levels that rest on `memory_hops`. Null if the outputs' size is out of all
  /// reason. The result holds until the next call.
  const ScoredHop* score(const Matrix<float>& hop, bool unseen, float memory_hops) noexcept;
  /// A hop's cost in nats a frame, from what earlier hops have taught. Then it learns from this one.
  double cost(const Matrix<float>& hop) noexcept;

  [[nodiscard]] const std::vector<float>& powers() const noexcept { return powers_; }
  [[nodiscard]] const std::vector<float>& floors() const noexcept { return floors_; }
  /// Of the last hop: see ScoredHop.
  [[nodiscard]] const std::vector<float>& heard() const noexcept { return hop_.heard; }
  /// For each output, over how many hops a chance likeness to another such signal would last: 1 for noise or
  /// anything else that the predictor whitens, and many for a held note.
  [[nodiscard]] const std::vector<float>& persistence() const noexcept { return persistence_; }
  /// The correlation of neighbouring frames in the second smoothest signal, or 0 until it is known.
  [[nodiscard]] float smoothness() const noexcept;
  /// Call when the frames' spacing changes.
  void forget_spectra() noexcept;

  /// One for each I and Q pair, or else none.
  [[nodiscard]] const std::vector<ComplexOutput>& pairs() const noexcept { return pairs_; }
  [[nodiscard]] std::size_t visits() const noexcept { return visits_; }

  void serialize(Archive& kept, Archive* scratch);

 private:
  /// A real output, or an I and Q pair.
  struct Signal {
    void serialize(Archive& archive) { archive(predictor, smoothness, measured_hops, likeness); }

    Predictor predictor;
    /// Means over the hops since the spectra were forgotten: the correlation at lag 1, and the squared
    /// correlation of a hop's prediction error with the last one's.
    float smoothness = 0;
    float measured_hops = 0;
    float likeness = 0;
  };

  /// Of a hop's prediction error, which is in `errors_`.
  struct Level {
    float power;
    float floor;

    [[nodiscard]] float trust() const noexcept { return power / (power + floor); }
  };

  // In these, `i` is a signal's first output.
  Signal& signal(std::size_t i) noexcept { return signals_[i / parts_]; }
  [[nodiscard]] float power_of(const Matrix<float>& y, std::size_t i) const noexcept;
  void follow_spectrum(std::size_t i, const Matrix<float>& y, bool unseen) noexcept;
  Level predict(std::size_t i, const Matrix<float>& y) noexcept;
  [[nodiscard]] float shape_power(std::size_t i) const noexcept;
  void score_shape(std::size_t i, const Matrix<float>& y, float weight, float novelty) noexcept;
  void score_spectrum(std::size_t i, const Matrix<float>& y, float share, bool unseen) noexcept;
  [[nodiscard]] float spectrum_share() const noexcept;
  void follow_persistence(std::size_t i, const Level& level) noexcept;
  const Matrix<float>& align(const Matrix<float>& y) noexcept;

  std::size_t parts_;
  /// The spectrum's weight, beside the shape's 1.
  float spectrum_weight_;
  bool sound_;
  std::vector<ScoreEstimator> first_shapes_;
  std::vector<ScoreEstimator> shapes_;
  std::vector<ScoreEstimator> error_shapes_;
  std::vector<ComplexOutput> pairs_;
  std::vector<Signal> signals_;
  std::vector<float> powers_;
  std::vector<float> floors_;
  std::vector<float> roundings_;
  std::vector<float> persistence_;
  /// The last new hop's prediction errors, at unit length.
  Matrix<float> last_errors_;
  std::size_t visits_ = 0;
  // Scratch.
  ScoredHop hop_;
  std::vector<float> hop_powers_;
  Matrix<float> aligned_;
  Matrix<float> errors_;
  Matrix<float> psi_;
  Matrix<float> work_;
};

}  // namespace gaussline
