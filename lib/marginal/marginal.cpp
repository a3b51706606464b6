#include "gaussline/marginal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "marginal/normal.hpp"
#include "marginal/parzen.hpp"

namespace gaussline {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// The map and its first two derivatives in x.
struct Jet {
  double y;
  double slope;
  double bend;
};

Jet evaluate(const Marginal& marginal, double x) {
  const Grid& grid = marginal.grid;
  x -= marginal.offset;
  const double position = grid.offset + grid.gain * warp(grid, x);
  if (std::isnan(position)) return {kNotANumber, kNotANumber, kNotANumber};
  if (std::isinf(position)) return {position, 0, 0};
  const double edge = std::floor(std::clamp(position, 0.0, kBins - 1.0));
  const Piece& piece = marginal.spline[static_cast<std::size_t>(edge)];
  const double t = position - edge;

  const double z = grid.warped ? (x - grid.centre) * grid.inverse_scale : 0;
  const double shrink = 1 / std::hypot(1, z);
  const double rate = static_cast<double>(grid.gain) * grid.inverse_scale * shrink;  // d position / dx
  const double slope = (piece.slope + 2 * t * piece.curve) * rate;
  return {piece.value + t * (piece.slope + t * piece.curve), slope,
          2 * piece.curve * rate * rate - slope * z * shrink * shrink * grid.inverse_scale};
}

}  // namespace

double Marginal::forward(double x) const noexcept { return ready() ? evaluate(*this, x).y : 0; }

double Marginal::inverse(double y) const noexcept {
  if (!ready()) return offset + grid.centre;
  if (std::isinf(y)) return y;
  const Piece* const piece = std::partition_point(spline.data() + 1, spline.data() + kBins,
                                                  [y](const Piece& next) { return next.value <= y; }) -
                             1;
  const double rise = y - piece->value;
  const double slope = piece->slope;
  // The form of the root that stays accurate as the curve goes to zero.
  const double t = 2 * rise / (slope + std::sqrt(std::max(slope * slope + 4 * piece->curve * rise, 0.0)));
  return offset + value_at(grid, static_cast<double>(piece - spline.data()) + t);
}

double Marginal::pdf(double x) const noexcept { return std::exp(log_density(x)); }

double Marginal::log_density(double x) const noexcept {
  if (!ready()) return -std::numeric_limits<double>::infinity();
  const Jet jet = evaluate(*this, x);
  return normal_log_density(jet.y) + std::log(jet.slope);
}

double Marginal::cdf(double x) const noexcept {
  return ready() ? normal_cdf(forward(x)) : static_cast<double>(x - offset >= grid.centre);
}

double Marginal::quantile(double probability) const noexcept { return inverse(normal_quantile(probability)); }

double Marginal::score(double x) const noexcept {
  if (!ready()) return 0;
  const Jet jet = evaluate(*this, x);
  return jet.y * jet.slope - jet.bend / jet.slope;
}

}  // namespace gaussline
