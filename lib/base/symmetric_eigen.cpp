#include "base/symmetric_eigen.hpp"

#include <Eigen/Eigenvalues>

namespace gaussline {

struct SymmetricEigen::Solvers {
  /// Eigen's own accessor returns a copy of the coefficients, which allocates.
  struct Reduction : Eigen::Tridiagonalization<Eigen::MatrixXd> {
    using Tridiagonalization::Tridiagonalization;
    [[nodiscard]] double coefficient(Eigen::Index k) const { return m_hCoeffs[k]; }
  };

  explicit Solvers(Eigen::Index size)
      : input(size, size),
        reduction(size),
        iteration(size),
        diagonal(size),
        subdiagonal(size - 1),
        vectors(size, size),
        work(size) {}

  Eigen::MatrixXd input;
  Reduction reduction;
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> iteration;
  Eigen::VectorXd diagonal;
  Eigen::VectorXd subdiagonal;
  Eigen::MatrixXd vectors;
  Eigen::VectorXd work;
};

SymmetricEigen::SymmetricEigen(std::size_t size)
    : solvers_(std::make_unique<Solvers>(static_cast<Eigen::Index>(size))),
      values_(size),
      vectors_(size, size) {}
SymmetricEigen::SymmetricEigen(SymmetricEigen&& other) noexcept = default;
SymmetricEigen& SymmetricEigen::operator=(SymmetricEigen&& other) noexcept = default;
SymmetricEigen::~SymmetricEigen() = default;

// Eigen's one-call solver allocates, so this takes its three steps in turn.
bool SymmetricEigen::compute(const Matrix<double>& matrix) noexcept {
  Solvers& s = *solvers_;
  const Eigen::Index size = s.input.rows();
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j <= i; ++j)
      s.input(i, j) = s.input(j, i) = matrix[static_cast<std::size_t>(i)][j];
  }
  if (!s.input.allFinite()) return false;
  s.reduction.compute(s.input);
  s.diagonal = s.reduction.diagonal();
  s.subdiagonal = s.reduction.subDiagonal();
  s.iteration.computeFromTridiagonal(s.diagonal, s.subdiagonal);
  if (s.iteration.info() != Eigen::Success) return false;

  s.vectors = s.iteration.eigenvectors().transpose();
  for (Eigen::Index k = size - 2; k >= 0; --k) {
    const auto essential = s.reduction.packedMatrix().col(k).tail(size - k - 2);
    const double weight = s.reduction.coefficient(k);
    auto tail = s.vectors.rightCols(essential.size());
    s.work = s.vectors.col(k + 1);
    s.work.noalias() += tail * essential;
    s.work *= weight;
    s.vectors.col(k + 1) -= s.work;
    tail.noalias() -= s.work * essential.transpose();
  }
  vectors_.fill([&](std::size_t i, std::size_t j) {
    return s.vectors(size - 1 - static_cast<Eigen::Index>(i), static_cast<Eigen::Index>(j));
  });
  std::reverse_copy(s.iteration.eigenvalues().begin(), s.iteration.eigenvalues().end(), values_.begin());
  return true;
}

}  // namespace gaussline
