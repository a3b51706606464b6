#include <cmath>
#include <numbers>
#include <numeric>

#include "base/dice.hpp"
#include "base/require.hpp"
#include "gaussline/stage.hpp"
#include "scenes/scene.hpp"

namespace gaussline {

Mixer::Mixer(std::size_t channels, std::uint64_t seed) {
  require_within("the number of channels", channels, 1, kMaxChannels);
  matrix_.resize(channels * channels);
  frame_.resize(channels);
  // The Hartley matrix is orthogonal and spreads each source widely. Uneven gains keep whitening alone from
  // undoing it, and are too small to make it singular.
  const auto size = static_cast<double>(channels);
  for (std::size_t source = 0; source < channels; ++source) {
    const auto column = source + static_cast<std::size_t>(dice(seed, matrix_.size()) * size);
    double power = 0;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const std::size_t index = channel * channels + source;
      const double angle = 2 * std::numbers::pi * static_cast<double>(channel * column % channels) / size;
      matrix_[index] = (std::cos(angle) + std::sin(angle)) * (1 + 0.6 * (dice(seed, index) - 0.5));
      power += matrix_[index] * matrix_[index];
    }
    for (std::size_t channel = 0; channel < channels; ++channel)
      matrix_[channel * channels + source] /= std::sqrt(power);
  }
}

bool Mixer::process(InputView in, OutputView out) noexcept {
  const std::size_t channels = frame_.size();
  if (!shapes_match(in, channels, out, channels)) return false;
  for (std::size_t frame = 0; frame < in.frames(); ++frame) {
    for (std::size_t source = 0; source < channels; ++source) frame_[source] = in(frame, source);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      out(frame, channel) = static_cast<float>(
          std::inner_product(frame_.begin(), frame_.end(), &matrix_[channel * channels], 0.0));
    }
  }
  return true;
}

}  // namespace gaussline
