// Symmetric positive definite systems, solved in place and without allocating.
#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

#include "base/matrix.hpp"

namespace gaussline {

/// Factors the columns from `first` to `end`, once the earlier columns' products have been taken from them.
inline bool factor_columns(Matrix<double>& a, std::size_t size, std::size_t first, std::size_t end) noexcept {
  for (std::size_t j = first; j < end; ++j) {
    const auto rest = [&](std::size_t i) {
      return a[i][j] - std::transform_reduce(a[i] + first, a[i] + j, a[j] + first, 0.0);
    };
    const double pivot = rest(j);
    if (!(pivot > 0)) return false;
    const double root = a[j][j] = std::sqrt(pivot);
    for (std::size_t i = j + 1; i < size; ++i) a[i][j] = rest(i) / root;
  }
  return true;
}

/// Replaces the lower triangle of a's first `size` rows with L, where a = L L'. False if `a` is not positive.
/// O(size^3 / 6).
inline bool factor_positive(Matrix<double>& a, std::size_t size) noexcept {
  return factor_columns(a, size, 0, size);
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

}  // namespace gaussline
