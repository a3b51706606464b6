// The eigenvectors of the channels' correlation matrix, and how many of them carry signal. Scaling the
// channels to equal power first makes the rank the same in any units.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/symmetric_eigen.hpp"
#include "dsp/input_screen.hpp"
#include "ica/moments.hpp"

namespace gaussline {

/// Scratch: it holds nothing that outlasts one use, so it is not saved.
class PrincipalAxes {
 public:
  explicit PrincipalAxes(std::size_t channels);

  /// Returns the rank. An axis that is no stronger than the channels' rounding noise does not count.
  std::size_t compute(const Moments& moments, std::span<const InputScreen::Channel> channels) noexcept;

  /// One over a channel's standard deviation, or 0 if it is constant.
  [[nodiscard]] double inverse_deviation(std::size_t channel) const noexcept { return scales_[channel]; }
  /// Largest first.
  [[nodiscard]] double variance(std::size_t axis) const noexcept { return eigen_.values()[axis]; }
  [[nodiscard]] const Matrix<double>& axes() const noexcept { return eigen_.vectors(); }
  /// An element of the matrix that takes the channels to the axes, each at unit variance.
  [[nodiscard]] double whitening(std::size_t axis, std::size_t channel) const noexcept {
    return axes()[axis][channel] * gains_[axis] * scales_[channel];
  }

 private:
  SymmetricEigen eigen_;
  Matrix<double> correlation_;
  std::vector<double> scales_;
  std::vector<double> gains_;
};

}  // namespace gaussline
