// Solves a symmetric positive definite system in place, without allocating. O(size^3 / 6).
#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

#include "base/matrix.hpp"

namespace gaussline {

/// b <- a^-1 b. It reads the lower triangle of `a`, and leaves the factor there. False if `a` is not
/// positive.
inline bool solve_positive(Matrix<double>& a, std::span<double> b) noexcept {
  for (std::size_t i = 0; i < b.size(); ++i) {
    double* const row = a[i];
    for (std::size_t j = 0; j < i; ++j)
      row[j] = (row[j] - std::transform_reduce(row, row + j, a[j], 0.0)) / a[j][j];
    const double pivot = row[i] - std::transform_reduce(row, row + i, row, 0.0);
    if (!(pivot > 0)) return false;
    row[i] = std::sqrt(pivot);
    b[i] = (b[i] - std::transform_reduce(row, row + i, b.data(), 0.0)) / row[i];
  }
  for (std::size_t i = b.size(); i-- > 0;) {
    b[i] /= a[i][i];
    for (std::size_t j = 0; j < i; ++j) b[j] -= a[i][j] * b[i];
  }
  return true;
}

}  // namespace gaussline
