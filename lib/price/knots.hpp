// The lag table's knots. They are moved one at a time, and only when they have become a poor fit, because
// what was tallied before a knot existed can only be interpolated there.
#pragma once

#include <cstddef>

#include "gaussline/marginal.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {

/// A value's interval between knots, and its way through it from 0 to 1.
struct KnotPlace {
  std::size_t interval;
  double fraction;
};

KnotPlace place_among(const Knots& knots, double value) noexcept;

/// Makes the outer knots span `extent`, and spreads the others evenly in Phi(y / 2), where y is the map. If
/// the signal crosses zero, three are pinned there, so that the jump or corner that most devices have at zero
/// is exact.
void adapt_knots(Knots& knots, const Marginal& marginal, const Extent& extent) noexcept;

}  // namespace gaussline
