#include "separation/curves/placed_hop.hpp"

#include <algorithm>
#include <limits>

#include "dsp/input_screen.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {

static_assert(kCurveKnots <= kKnots);

PlacedHop::PlacedHop(std::size_t channels)
    : readings(channels, kHopFrames),
      ranks(channels, kHopFrames),
      fractions(channels, kHopFrames),
      values(channels, kHopFrames) {}

void PlacedHop::place(std::span<const SensorCurve> curves, std::size_t frames) noexcept {
  for (std::size_t c = 0; c < curves.size(); ++c) {
    const SensorCurve& curve = curves[c];
    const std::size_t last = std::max<std::size_t>(curve.knots, 1) - 1;
    Knots knots;
    knots.fill(std::numeric_limits<float>::infinity());
    std::copy_n(curve.readings.begin(), last + 1, knots.begin());
    const float* const x = readings[c];
    std::uint16_t* const rank = ranks[c];
    const float* const fraction = fractions[c];
    float* const value = values[c];
    kernels().place(knots, x, frames, rank, fractions[c]);
    for (std::size_t t = 0; t < frames; ++t) {
      const std::size_t piece = rank[t] / sizeof(Quad);
      if (x[t] > knots[0] && x[t] < knots[last] && piece < last) {
        value[t] = curve.values[piece] + fraction[t] * (curve.values[piece + 1] - curve.values[piece]);
        rank[t] = static_cast<std::uint16_t>(piece + 1);
      } else {
        value[t] = curve.straighten(x[t]);
        rank[t] = static_cast<std::uint16_t>(x[t] > knots[0] ? curve.knots : 0);
      }
    }
  }
}

}  // namespace gaussline
