// Least-squares fits on the lag table's hat functions, under the marginal.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <vector>

#include "price/knots.hpp"
#include "price/quadrature.hpp"
#include "price/statistics.hpp"

namespace gaussline {

using KnotValues = std::array<double, kKnots>;

class KnotBasis {
 public:
  KnotBasis(const Knots& knots, const Quadrature& marginal);

  /// Returns the fit's values at the knots, and leaves in f what it misses.
  KnotValues take_fit(Values& f) const;
  /// The function with these values at the knots, at the marginal's points.
  [[nodiscard]] Values at_points(const KnotValues& values) const;
  /// A function that rises across each interval by f's rms there.
  [[nodiscard]] KnotValues rising_with(const Values& f) const;

 private:
  /// The points of interval k end at ends_[k].
  std::array<std::size_t, kKnots - 1> ends_{};
  Values fractions_;
  Values weights_;
  /// The tridiagonal Gram matrix as L D L'. Eigen has no banded solver.
  KnotValues pivots_{};
  KnotValues multipliers_{};
};

/// For each lag, the mean of f(a(t)) g(b(t - lag)) from the table of a with b; 0 at a lag without pairs.
std::vector<std::complex<double>> table_means(const LagStatistics& link, const KnotValues& f,
                                              const KnotValues& g);

}  // namespace gaussline
