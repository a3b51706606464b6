// S^-1/2, which takes a matrix A to its nearest rotation when S = A A'.
#pragma once

#include <cmath>

#include "base/symmetric_eigen.hpp"
#include "kernels/products.hpp"

namespace gaussline {

/// `eigen` has just decomposed S, which is positive. `work` is scratch of the same size.
inline void inverse_root(const SymmetricEigen& eigen, Matrix<double>& work, Matrix<double>& root) noexcept {
  for (std::size_t k = 0; k < work.rows(); ++k) {
    const double scale = 1 / std::sqrt(std::sqrt(eigen.values()[k]));
    for (std::size_t i = 0; i < work.rows(); ++i) work[i][k] = eigen.vectors()[k][i] * scale;
  }
  dots(root, work, work);
}

}  // namespace gaussline
