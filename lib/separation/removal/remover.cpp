#include "separation/removal/remover.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "dsp/input_screen.hpp"
#include "ica/complex_form.hpp"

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

std::uint64_t Remover::take_out(Rows<const float> x, const OutputView& part) const noexcept {
  constexpr float kLargest = std::numeric_limits<float>::max();
  std::uint64_t missing = 0;
  for (std::size_t c = 0; c < part.channels(); ++c) {
    float* const samples = part.channel(c);
    for (std::size_t t = 0; t < part.frames(); ++t) {
      const bool present = std::isfinite(x[c][t]);
      missing += present ? 0 : 1;
      float& sample = samples[t * part.frame_stride()];
      sample = std::clamp((present ? x[c][t] : mended_[c][t]) - sample, -kLargest, kLargest);
    }
  }
  return missing;
}

}  // namespace gaussline
