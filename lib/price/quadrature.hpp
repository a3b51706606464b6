// A marginal as weighted points. A function of the signal is then its values at those points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "price/histogram.hpp"

namespace gaussline {

using Values = std::vector<double>;

/// The Gaussian axis is cut into this many cells between -kAxisEnd and kAxisEnd.
inline constexpr std::size_t kAxisCells = 4096;
inline constexpr double kAxisEnd = 8;
inline constexpr double kAxisStep = 2 * kAxisEnd / kAxisCells;

/// The standard normal probability of each of those cells.
const Values& axis_probabilities();

/// Over the length of `a`.
double sum_of_products(std::span<const double> a, std::span<const double> b) noexcept;

class Quadrature {
 public:
  /// Each cell becomes evenly spaced points with its mean and variance.
  explicit Quadrature(const std::vector<HistogramCell>& cells);
  /// Of inverse_map(x) for a standard normal x.
  explicit Quadrature(const std::function<double(double)>& inverse_map);

  /// Rising.
  [[nodiscard]] const Values& points() const noexcept { return points_; }
  /// They sum to 1.
  [[nodiscard]] const Values& weights() const noexcept { return weights_; }

  [[nodiscard]] double mean(const Values& f) const noexcept { return sum_of_products(weights_, f); }
  [[nodiscard]] double mean(const Values& f, const Values& g) const noexcept;
  /// Takes f's mean off it, and returns that.
  double centre(Values& f) const noexcept;
  /// The mean of f(h^-1(x)) over each cell of the Gaussian axis.
  [[nodiscard]] Values on_axis(const Values& f) const;

 private:
  void finish();

  Values points_;
  Values weights_;
  struct Overlap {
    std::uint32_t point;
    std::uint32_t cell;
    double share;
  };
  std::vector<Overlap> overlaps_;
};

}  // namespace gaussline
