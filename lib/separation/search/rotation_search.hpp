// Finds the right basin: whitens a stretch of the window, then turns it by a symmetric fixed-point iteration,
//
//   W <- orthonormalise(E[g(y) y'] - diag E g'(y)) W.
//
// Each output's g is its score function projected onto one odd and one even smooth contrast. Unlike the
// Parzen score, that has next to no false minima, and the even part catches skew. Rare pulses lie
// beyond the reach of both, so an output that holds nothing else takes the cube.
//
// Complex signals take the same steps, on the Hermitian covariance and with each rotation made complex.
//
// The work is cut into slices: one hop of frames, or one eigendecomposition.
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
#include "separation/learning_window.hpp"
#include "state/archive.hpp"

namespace gaussline {

class RotationSearch {
 public:
  RotationSearch(std::size_t outputs, std::size_t channels, bool complex);

  /// With `first`, the present outputs are only the channels, and the sources found take the first places.
  /// With `tilted`, it starts a little off them.
  void start(std::uint64_t first_hop, std::size_t hops, bool first, bool tilted) noexcept;

  /// Whether the next slice is matrix algebra, which takes as long as several hops.
  [[nodiscard]] bool algebra_next() const noexcept {
    return phase_ == Phase::kOrdering || hops_done_ >= hops_;
  }

  /// Does one slice, and returns true when the result is ready. The iteration starts from `present`, and the
  /// result takes its order and signs.
  bool advance(const LearningWindow& window, const InputScreen& screen, const Unmixing& present) noexcept;

  [[nodiscard]] std::uint64_t first_hop() const noexcept { return first_hop_; }
  [[nodiscard]] std::size_t hops() const noexcept { return hops_; }
  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  /// B, whose outputs have unit variance over the stretch.
  [[nodiscard]] const Matrix<float>& filters() const noexcept { return filters_; }
  [[nodiscard]] const Moments& moments() const noexcept { return moments_; }

  /// Puts the result's rows in the places that they are most like, with the signs of `likeness[place][row]`.
  void reorder(const Matrix<double>& likeness) noexcept;

  /// B C, with C the stretch's covariance. For the result, that is A'. It holds until the next call.
  const Matrix<double>& times_covariance(const Matrix<float>& filters) noexcept;
  /// The eigenvalues of the correlation matrix of these filters' outputs, as a log-determinant, and each
  /// output's power. Spare outputs are left out.
  double log_correlation_determinant(const Matrix<float>& filters, std::vector<double>& powers) noexcept;

  void serialize(Archive& archive);

 private:
  enum class Phase { kMeasuring, kTurning, kOrdering };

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
  void order_like(const Matrix<float>& present) noexcept;
  void take_phases() noexcept;
  /// `rotation_` = a C b', for filters a and b.
  void cross_covariance(const Matrix<float>& a, const Matrix<float>& b) noexcept;

  Phase phase_ = Phase::kMeasuring;
  bool first_ = false;
  bool tilted_ = false;
  std::uint64_t first_hop_ = 0;
  std::size_t hops_ = 1;
  std::size_t hops_done_ = 0;
  std::size_t turns_ = 0;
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
  std::vector<std::size_t> slots_;
  std::vector<std::size_t> candidates_;
};

}  // namespace gaussline
