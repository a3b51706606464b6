// Runs the ICA paper's linear topology beside the Separator, on two sources turned by a known angle.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <gaussline/paper_topology.hpp>
#include <gaussline/separator.hpp>
#include <numbers>
#include <random>
#include <vector>

namespace {

constexpr std::size_t kFrames = 16384;

std::vector<float> two_sources(bool peaky, std::mt19937& random) {
  std::vector<float> samples(2 * kFrames);
  for (float& sample : samples) {
    const double uniform = (static_cast<double>(random()) + 0.5) / 0x1p31 - 1;
    sample = static_cast<float>(peaky ? std::copysign(std::log(1 - std::abs(uniform)), uniform) : uniform);
  }
  return samples;
}

/// The first source against all else in its best output, over the second half.
double decibels(const std::vector<float>& outputs, const std::vector<float>& sources) {
  double best = 0;
  for (const std::size_t first : {std::size_t{0}, kFrames}) {
    double product = 0;
    double output_power = 0;
    double source_power = 0;
    for (std::size_t t = kFrames / 2; t < kFrames; ++t) {
      product += outputs[first + t] * sources[t];
      output_power += outputs[first + t] * outputs[first + t];
      source_power += sources[t] * sources[t];
    }
    best = std::max(best, product * product / (output_power * source_power));
  }
  return 10 * std::log10(best / (1 - best));
}

}  // namespace

int main() {
  using gaussline::planar;
  std::mt19937 random(1);
  std::printf("sources  angle  mixture   R2' x  h(R1 z)  Separator (dB)\n");
  for (const bool peaky : {false, true}) {
    for (const int degrees : {15, 30, 45}) {
      const std::vector<float> s = two_sources(peaky, random);
      const std::vector<float> examples = two_sources(peaky, random);
      const float angle = static_cast<float>(degrees) * std::numbers::pi_v<float> / 180;
      std::vector<float> x(s.size());
      for (std::size_t t = 0; t < kFrames; ++t) {
        x[t] = std::cos(angle) * s[t] - std::sin(angle) * s[kFrames + t];
        x[kFrames + t] = std::sin(angle) * s[t] + std::cos(angle) * s[kFrames + t];
      }
      const auto fit = gaussline::fit_paper_topology(planar(x, 2), planar(examples, 2));
      std::vector<float> y(x.size());
      gaussline::Separator({.channels = 2}).process(planar(x, 2), planar(y, 2));
      std::printf("%-7s  %5d  %7.1f  %6.1f  %7.1f  %9.1f\n", peaky ? "Laplace" : "uniform", degrees,
                  decibels(x, s), decibels(fit.rotated, s), decibels(fit.projected, s), decibels(y, s));
    }
  }
}
