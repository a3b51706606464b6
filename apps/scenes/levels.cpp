#include <algorithm>
#include <cmath>

#include "scenes/scene.hpp"

namespace gaussline {
namespace {

constexpr double kListeningRms = 0.1;
constexpr double kListeningPeak = 0.9;

void for_each_sample(OutputView sound, const auto& visit) {
  for (std::size_t frame = 0; frame < sound.frames(); ++frame) {
    for (std::size_t channel = 0; channel < sound.channels(); ++channel) visit(sound(frame, channel));
  }
}

double rms_of(OutputView sound) {
  double energy = 0;
  for_each_sample(sound, [&](double sample) { energy += sample * sample; });
  return std::sqrt(energy / static_cast<double>(sound.frames() * sound.channels()));
}

void amplify(OutputView sound, double gain) {
  if (std::isfinite(gain))
    for_each_sample(sound, [&](float& sample) { sample = static_cast<float>(sample * gain); });
}

}  // namespace

void set_listening_level(OutputView sound) noexcept {
  double peak = 0;
  for_each_sample(sound, [&](double sample) { peak = std::max(peak, std::abs(sample)); });
  amplify(sound, std::min(kListeningRms / rms_of(sound), kListeningPeak / peak));
}

void standardise(OutputView sound) noexcept {
  for (std::size_t channel = 0; channel < sound.channels(); ++channel) {
    const OutputView alone = one_channel(sound, channel);
    double mean = 0;
    double present = 0;
    for_each_sample(alone, [&](double sample) {
      if (std::isfinite(sample)) mean += (sample - mean) / ++present;
    });
    for_each_sample(alone, [&](float& sample) {
      sample = std::isfinite(sample) ? static_cast<float>(sample - mean) : 0;
    });
    amplify(alone, 1 / rms_of(alone));
  }
}

}  // namespace gaussline
