// Proposes a basin: whitens a stretch of frames, then turns it by FastICA's symmetric fixed-point iteration,
//
//   W <- orthonormalise(E[g(y) y'] - diag E g'(y)) W.
//
// Each output's g is its score function projected onto one odd and one even smooth contrast. Unlike the
// Parzen score, that has next to no false minima, and the even part catches skew. Rare pulses lie
// beyond the reach of both, so an output that holds nothing else takes the cube.
//
// Complex signals take the same steps, on the Hermitian covariance and with each rotation made complex.
//
// It ignores the sources' spectra and levels, so it only proposes: the source model has the last word.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/symmetric_eigen.hpp"
#include "ica/moments.hpp"
#include "ica/principal_axes.hpp"
#include "ica/unmixing.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

class RotationSearch {
 public:
  RotationSearch(std::size_t outputs, std::size_t channels, bool complex);

  void start() noexcept;
  /// Takes the stretch's next hop.
  void add(Rows<const float> x) noexcept;
  /// Call after its last. Returns true if the result is ready, and else wants the stretch again. The
  /// iteration starts from near `present`.
  bool end_pass(const InputScreen& screen, const Unmixing& present) noexcept;

  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  /// B, whose outputs have unit variance over the stretch.
  [[nodiscard]] const Matrix<float>& filters() const noexcept { return filters_; }
  [[nodiscard]] const Moments& moments() const noexcept { return moments_; }

  /// B C, with C the stretch's covariance. For the result, that is A'. It holds until the next call.
  const Matrix<double>& times_covariance(const Matrix<float>& filters) noexcept;
  void serialize(Archive& archive);

 private:
  struct Contrast {
    float odd_weight = 1;
    float even_weight = 0;
    bool sparse = false;
    float offset = 0;
    ContrastSums sums{};
  };

  void whiten(const InputScreen& screen, const Unmixing& present) noexcept;
  void accumulate(Rows<const float> x) noexcept;
  bool turn() noexcept;
  /// These leave the next rotation, not yet orthogonal, in `rotation_`.
  void aim_real() noexcept;
  void aim_complex() noexcept;
  void apply_rotation() noexcept;
  /// `rotation_` = a C b', for filters a and b.
  void cross_covariance(const Matrix<float>& a, const Matrix<float>& b) noexcept;

  /// The first pass only measures the covariance.
  std::size_t passes_ = 0;
  std::size_t rank_ = 0;
  Moments moments_;
  Matrix<float> filters_;
  std::vector<Contrast> contrasts_;
  Matrix<float> correlations_;
  // Scratch.
  PrincipalAxes principal_;
  SymmetricEigen eigen_;
  Matrix<double> work_;
  Matrix<float> outputs_;
  Matrix<float> contrasted_;
  Matrix<double> covariance_;
  Matrix<double> wide_;
  Matrix<double> weighted_;
  Matrix<double> rotation_;
  Matrix<double> square_;
  Matrix<double> root_;
};

}  // namespace gaussline
