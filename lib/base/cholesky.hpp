// Symmetric positive definite systems, solved in place and without allocating.
#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

#include "base/matrix.hpp"

namespace gaussline {

/// Replaces the lower triangle of a's first `size` rows with L, where a = L L'. False if `a` is not positive.
/// O(size^3 / 6).
inline bool factor_positive(Matrix<double>& a, std::size_t size) noexcept {
  for (std::size_t i = 0; i < size; ++i) {
    double* const row = a[i];
    for (std::size_t j = 0; j < i; ++j)
      row[j] = (row[j] - std::transform_reduce(row, row + j, a[j], 0.0)) / a[j][j];
    const double pivot = row[i] - std::transform_reduce(row, row + i, row, 0.0);
    if (!(pivot > 0)) return false;
    row[i] = std::sqrt(pivot);
  }
  return true;
}

/// b <- (L L')^-1 b
inline void solve_factored(const Matrix<double>& factor, std::span<double> b) noexcept {
  for (std::size_t i = 0; i < b.size(); ++i)
    b[i] = (b[i] - std::transform_reduce(factor[i], factor[i] + i, b.data(), 0.0)) / factor[i][i];
  for (std::size_t i = b.size(); i-- > 0;) {
    b[i] /= factor[i][i];
    for (std::size_t j = 0; j < i; ++j) b[j] -= factor[i][j] * b[i];
  }
}

/// b <- a^-1 b, leaving the factor in `a`. False if `a` is not positive.
inline bool solve_positive(Matrix<double>& a, std::span<double> b) noexcept {
  if (!factor_positive(a, b.size())) return false;
  solve_factored(a, b);
  return true;
}

}  // namespace gaussline
