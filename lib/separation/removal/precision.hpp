// The inverse Q of the covariance that a mixture gives its channels:
//
//   x' Q x = sum y_i^2 / power_i + sum (x - A y)_c^2 / (1e-4 power_c),   y = B x.
//
// The second sum is zero unless there are fewer sources than channels. O(channels^3) to fit.
#pragma once

#include <cstddef>

#include "base/matrix.hpp"
#include "separation/removal/mixture.hpp"

namespace gaussline {

/// Scratch: it follows from the mixture, so it is not saved.
class Precision {
 public:
  Precision(std::size_t outputs, std::size_t channels);

  void fit(const Mixture& mixture) noexcept;

  /// A channel that no source reaches has a row and a column of zeros.
  [[nodiscard]] const Matrix<double>& matrix() const noexcept { return matrix_; }
  /// u = Q x, for rows of a Matrix. Returns x' Q x.
  double apply(const double* x, double* u) const noexcept;

 private:
  Matrix<double> matrix_;
  /// B', and the two sums' terms before they are squared. All have a row a channel.
  Matrix<double> sources_;
  Matrix<double> leftovers_;
};

}  // namespace gaussline
