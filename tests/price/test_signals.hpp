// Signals for the analyser's tests and benchmarks.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "support/signals.hpp"

namespace gaussline::test {

/// Unit variance, and correlation rho^lag.
inline std::vector<float> gaussian_ar1(double rho, std::size_t frames, unsigned seed) {
  Random random(seed);
  Signal noise = sources({Shape::kNormal}, frames, random);
  colour(noise[0], rho);
  return noise.samples;
}

/// One of the three talkers.
inline std::vector<float> speech(std::size_t talker, std::size_t frames) {
  const Signal all = talkers(talker + 1, frames);
  return {all[talker].begin(), all[talker].end()};
}

inline constexpr int kFramesASymbol = 8;
inline constexpr double kRollOff = 0.25;

/// Square QAM with this many levels a side and root-raised-cosine pulses: I and Q in turn, of unit power.
inline std::vector<float> qam(int levels, std::size_t frames, unsigned seed) {
  constexpr int kReach = 12 * kFramesASymbol;
  constexpr double kPi = std::numbers::pi;
  std::vector<double> pulse;
  for (int k = -kReach; k <= kReach; ++k) {
    const double t = (k + 0.3) / kFramesASymbol;  // off the formula's removable poles
    pulse.push_back(
        (std::sin(kPi * t * (1 - kRollOff)) + 4 * kRollOff * t * std::cos(kPi * t * (1 + kRollOff))) /
        (kPi * t * (1 - 16 * kRollOff * kRollOff * t * t)));
  }
  Random random(seed);
  const double unit = std::sqrt(1.5 / (levels * levels - 1));
  std::vector<float> samples(2 * (frames + pulse.size()));
  for (std::size_t start = 0; start < frames; start += kFramesASymbol) {
    for (std::size_t part = 0; part < 2; ++part) {
      const double symbol = unit * (2 * static_cast<int>(random.next() % levels) - (levels - 1));
      for (std::size_t k = 0; k < pulse.size(); ++k)
        samples[2 * (start + k) + part] += static_cast<float>(symbol * pulse[k]);
    }
  }
  return samples;
}

}  // namespace gaussline::test
