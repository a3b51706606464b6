// The one statistical test: whether a run of hops leans one way by more than chance.
//
// It is the self-normalised sum, (sum x)^2 / sum x^2, which is about 1 by chance whatever the sizes and the
// shapes of x, and at most the number of hops. Held notes can lean one way by chance for as long as they
// last, so that is divided by the signals' persistence in hops, which leaves the number of independent looks.
#pragma once

#include <limits>

namespace gaussline {

constexpr float significance(float sum, float squares, float persistence_hops) noexcept {
  return sum * sum / (squares * persistence_hops + std::numeric_limits<float>::min());
}

}  // namespace gaussline
