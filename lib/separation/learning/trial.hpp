// Whether a candidate matrix is better than the present one. Each gets a source model of its own, from
// nothing, and they are compared hop by hop on the same frames by the cost that the tracker descends.
//
// The floors are the present matrix's, as the candidate would hear them. So sources that have paused count as
// faintly there, and a candidate gains nothing by untangling the noise that they leave.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "base/symmetric_eigen.hpp"
#include "ica/moments.hpp"
#include "ica/source_model.hpp"
#include "ica/unmixing.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Trial {
 public:
  enum class Outcome { kPending, kBetter, kNoBetter };

  Trial(const SourcePriors& priors, std::size_t channels);

  /// Takes copies of the matrices. `stretch` holds recent frames, and `floors` are the present outputs'.
  void start(const Unmixing& present, std::span<const float> floors, const Unmixing& candidate,
             const Moments& stretch) noexcept;
  /// A present output's power over the stretch, and its correlation with the candidate's.
  [[nodiscard]] float power(std::size_t output) const noexcept { return stretch_powers_[output]; }
  [[nodiscard]] float kept(std::size_t output) const noexcept { return kept_[output]; }

  /// Only teaches the models. `outputs` is scratch for a hop.
  void rehearse(Rows<const float> x, Matrix<float>& outputs) noexcept { gain_on(x, outputs); }
  Outcome judge(Rows<const float> x, float persistence_hops, Matrix<float>& outputs) noexcept;

  void serialize(Archive& archive);

 private:
  struct Side {
    Matrix<float> filters;
    SourceModel model;
    /// log |det B|, or the like for fewer outputs than channels.
    double log_volume = 0;
  };

  void open(Side& side, const Unmixing& present, std::span<const float> floors) noexcept;
  /// In nats a frame, for the candidate.
  double gain_on(Rows<const float> x, Matrix<float>& outputs) noexcept;

  /// The present matrix, then the candidate.
  std::array<Side, 2> sides_;
  float sum_ = 0;
  float squares_ = 0;
  float hops_ = 0;
  // Scratch.
  std::vector<float> stretch_powers_;
  std::vector<float> kept_;
  std::vector<float> powers_;
  std::vector<float> floors_;
  Matrix<double> covariance_;
  Matrix<double> wide_;
  Matrix<double> weighted_;
  Matrix<double> heard_;
  Matrix<double> square_;
};

}  // namespace gaussline
