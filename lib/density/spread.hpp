// A channel's running statistics in one class, and the floors on its width that follow from all the classes'.
#pragma once

#include <limits>
#include <span>

#include "density/marginal_fit.hpp"
#include "state/archive.hpp"

namespace gaussline::joint {

struct Spread {
  /// By Welford's method. A sample that is not finite is skipped.
  void add(float sample) noexcept;
  void serialize(Archive& archive) { archive(count, mean, squares, last, step); }

  double count = 0;
  double mean = 0;
  double squares = 0;
  double last = 0;
  /// The smallest change, other than none, from one sample to the next.
  double step = std::numeric_limits<double>::infinity();
};

/// A class's tails are as wide as the classes are on the whole, since its own frames say little of what lies
/// beyond them. If it never moved, it is as wide as one frame of the nearest other class would make it, or a
/// quarter of a step of the data.
Widths widths_among(const Spread& own, std::span<const Spread> classes) noexcept;

}  // namespace gaussline::joint
