#include "density/spread.hpp"

#include <algorithm>
#include <cmath>

namespace gaussline::joint {

void Spread::add(float sample) noexcept {
  if (!std::isfinite(sample)) return;
  if (count > 0 && sample != last) step = std::min(step, std::abs(sample - last));
  last = sample;
  const double before = sample - mean;
  mean += before / ++count;
  squares += before * (sample - mean);
}

Widths widths_among(const Spread& own, std::span<const Spread> classes) noexcept {
  double count = 0;
  double squares = 0;
  double step = std::numeric_limits<double>::infinity();
  double nearest = step;
  for (const Spread& other : classes) {
    if (other.count == 0) continue;
    count += other.count;
    squares += other.squares;
    step = std::min(step, other.step);
    const double distance = std::hypot(other.mean - own.mean, std::sqrt(other.squares / other.count));
    if (distance > 0) nearest = std::min(nearest, distance);
    if (distance > 0 && other.squares == 0) step = std::min(step, distance);
  }
  if (std::isinf(nearest)) return {};
  const double tails = squares > 0 ? std::sqrt(squares / count) : nearest;
  return {own.squares > 0 ? 0 : std::max(nearest / std::sqrt(own.count + 1), step / 4), tails};
}

}  // namespace gaussline::joint
