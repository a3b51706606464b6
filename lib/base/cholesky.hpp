// Symmetric positive definite systems, solved in place and without allocating.
//
// This is a blocked left-looking Cholesky factorisation on the vector kernels. Eigen's LLT took 2 to 2.6
// times as long from 264 rows up, which sets the post-nonlinear model's worst block, and allocates at 512.
#pragma once

#include <cstddef>
#include <numeric>
#include <span>

#include "base/matrix.hpp"

namespace gaussline {

/// Replaces the lower triangle of a's first `size` rows with L, where a = L L', and spoils the upper one.
/// False if `a` is not positive definite. O(size^3 / 6).
bool factor_positive(Matrix<double>& a, std::size_t size) noexcept;

/// b <- (L L')^-1 b
inline void solve_factored(const Matrix<double>& factor, std::span<double> b) noexcept {
  for (std::size_t i = 0; i < b.size(); ++i)
    b[i] = (b[i] - std::transform_reduce(factor[i], factor[i] + i, b.data(), 0.0)) / factor[i][i];
  for (std::size_t i = b.size(); i-- > 0;) {
    b[i] /= factor[i][i];
    for (std::size_t j = 0; j < i; ++j) b[j] -= factor[i][j] * b[i];
  }
}

}  // namespace gaussline
