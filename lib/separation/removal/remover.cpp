#include "separation/removal/remover.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "dsp/input_screen.hpp"
#include "ica/complex_form.hpp"
#include "kernels/products.hpp"

namespace gaussline {

Remover::Remover(std::size_t outputs, std::size_t channels)
    : removed_(outputs),
      mender_(outputs, channels),
      removed_patterns_(channels, outputs),
      projection_(channels, channels),
      mended_(channels, kHopFrames) {}

bool Remover::choose(std::span<const std::size_t> outputs, bool complex) noexcept {
  bool changed = false;
  for (std::size_t i = 0; i < removed_.size(); ++i) {
    const auto same_signal = [&](std::size_t output) {
      return output == i || (complex && output == partner(i));
    };
    const std::uint8_t wanted = std::ranges::any_of(outputs, same_signal) ? 1 : 0;
    changed = std::exchange(removed_[i], wanted) != wanted || changed;
  }
  return changed;
}

void Remover::aim(const Mixture& mixture, bool trusted, LinearMap& map, std::size_t fade_frames) noexcept {
  removed_patterns_.fill(
      [&](std::size_t c, std::size_t i) { return trusted && removed_[i] != 0 ? mixture.patterns[i][c] : 0; });
  multiply(projection_, removed_patterns_, mixture.filters);
  map.fade_to(projection_, mixture.mean, fade_frames);
}

OutputView Remover::apply(Rows<const float> x, std::size_t frames, LinearMap& map,
                          std::uint64_t& missing) noexcept {
  constexpr float kLargest = std::numeric_limits<float>::max();
  std::uint64_t overflowed = 0;
  const OutputView y = map.apply(mend(x, frames), frames, mended_.rows(), overflowed);
  for (std::size_t c = 0; c < y.channels(); ++c) {
    float* const samples = y.channel(c);
    for (std::size_t t = 0; t < frames; ++t) {
      const bool present = std::isfinite(x[c][t]);
      missing += present ? 0 : 1;
      float& sample = samples[t * y.frame_stride()];
      sample = std::clamp((present ? x[c][t] : mended_[c][t]) - sample, -kLargest, kLargest);
    }
  }
  return y;
}

}  // namespace gaussline
