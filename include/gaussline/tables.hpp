// Fits to a table, whose rows are in no order of time and all weigh the same. A row is a view's frame.
//
// They are for work offline: they allocate, and throw std::invalid_argument for a wrong shape. `learn` adds
// rows to all those seen and fits again; if it throws, nothing changes. Copies are cheap and independent, and
// threads may share the const methods. `out` may be `in`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/state_error.hpp"

namespace gaussline {

/// Makes each column N(0, 1) by a smooth rising map, to a float's precision about the column's median. Ties
/// get the middle of their ranks. A column that has not been seen to vary maps to 0.
class TableGaussianizer {
 public:
  explicit TableGaussianizer(std::size_t columns);

  /// Values that are not finite are left out. A column that already rises saves the cost of sorting it.
  void learn(InputView rows);
  void learn(DoubleInputView rows);
  /// NaN stays NaN. The map goes on rising past the values seen.
  void forward(InputView in, OutputView out) const;
  void forward(DoubleInputView in, DoubleOutputView out) const;
  /// It stays within the values seen.
  void inverse(InputView in, OutputView out) const;
  void inverse(DoubleInputView in, DoubleOutputView out) const;

  [[nodiscard]] std::size_t columns() const noexcept;
  /// The state holds quantiles of the rows, so that `learn` can carry on. `load` throws StateError.
  [[nodiscard]] std::vector<std::byte> save() const;
  [[nodiscard]] static TableGaussianizer load(std::span<const std::byte> state);

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

struct TableIcaConfig {
  /// Up to 1024.
  std::size_t columns = 2;
  /// Separates only so many of the strongest principal components. 0 gives one a column.
  std::size_t components = 0;
  /// For the starting rotation and the sample of rows.
  std::uint64_t seed = 0;
};

/// Independent components, y = B (x - mean), uncorrelated and of unit variance. They start in order of power,
/// and keep their places and signs as rows are added.
class TableIca {
 public:
  explicit TableIca(const TableIcaConfig& config);

  /// Throws std::invalid_argument for a value that is not finite.
  void learn(InputView rows);
  void learn(DoubleInputView rows);
  /// From columns to components, in double precision.
  void forward(InputView in, OutputView out) const;
  void forward(DoubleInputView in, DoubleOutputView out) const;
  /// x = A y + mean.
  void inverse(InputView in, OutputView out) const;
  void inverse(DoubleInputView in, DoubleOutputView out) const;

  [[nodiscard]] std::size_t columns() const noexcept;
  [[nodiscard]] std::size_t components() const noexcept;
  /// How many components the rows hold. The rest are zeros.
  [[nodiscard]] std::size_t rank() const noexcept;
  /// False if the last `learn` ran out of iterations: the rows are too few for so many components, or several
  /// sources are Gaussian. The components are white all the same, but some may be mixtures.
  [[nodiscard]] bool converged() const noexcept;
  /// Those that the last `learn` took.
  [[nodiscard]] std::size_t iterations() const noexcept;
  /// B, components x columns, row after row.
  [[nodiscard]] std::vector<double> unmixing() const;
  /// A, columns x components, row after row.
  [[nodiscard]] std::vector<double> mixing() const;
  [[nodiscard]] std::vector<double> mean() const;

  /// The state holds a sample of the rows, so that `learn` can carry on. `load` throws StateError.
  [[nodiscard]] std::vector<std::byte> save() const;
  [[nodiscard]] static TableIca load(std::span<const std::byte> state);

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace gaussline
