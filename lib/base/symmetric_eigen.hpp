// Eigenvalues and eigenvectors of a symmetric matrix, without allocating. O(size^3).
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/matrix.hpp"

namespace gaussline {

/// Scratch: it holds nothing that outlasts one use, so it is not saved.
class SymmetricEigen {
 public:
  explicit SymmetricEigen(std::size_t size);
  SymmetricEigen(SymmetricEigen&& other) noexcept;
  SymmetricEigen& operator=(SymmetricEigen&& other) noexcept;
  ~SymmetricEigen();

  /// Reads the lower triangle. False if it is not finite, or if the iteration fails.
  bool compute(const Matrix<double>& matrix) noexcept;

  /// Largest first.
  [[nodiscard]] const std::vector<double>& values() const noexcept { return values_; }
  /// A row each.
  [[nodiscard]] const Matrix<double>& vectors() const noexcept { return vectors_; }
  Matrix<double>& vectors() noexcept { return vectors_; }

 private:
  struct Solvers;
  std::unique_ptr<Solvers> solvers_;
  std::vector<double> values_;
  Matrix<double> vectors_;
};

}  // namespace gaussline
