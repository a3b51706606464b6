#include "scenes/stirred_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/dice.hpp"
#include "base/require.hpp"

namespace gaussline {
namespace {

constexpr double kGlitchS = 0.1;
constexpr double kGlitchWidth = 1.6;

/// Fully bent, in units of the mixture's level.
constexpr std::array<double (*)(double), StirredScene::kSources> kSensorCurves{
    [](double u) { return 1.5 * std::tanh(u); },                      // saturates
    [](double u) { return 1.5 * (u - 0.85 * std::tanh(u)); },         // is nearly deaf around zero
    [](double u) { return u + 0.8 * (std::hypot(u, 0.5) - 0.5); },    // nearly rectifies
    [](double u) { return u < 0 ? u : 0.4 * std::log1p(u / 0.4); }};  // compresses one side

}  // namespace

StirredScene::StirredScene(double rate_hz)
    : scene_(rate_hz),
      glitch_frames_(static_cast<std::size_t>(std::min(kGlitchS * rate_hz, 1e9))),
      matrix_(Mixer(kSources).matrix()) {
  // Neighbouring sensors hear much the same, which gives whitening something to do.
  constexpr double kOwn = 0.8;
  constexpr double kNeighbour = 0.5;
  const std::vector<double> apart = matrix_;
  for (std::size_t k = 0; k < apart.size(); ++k)
    matrix_[k] = kOwn * apart[k] + kNeighbour * apart[(k + kSources) % apart.size()];
}

double StirredScene::reading(std::size_t sensor, double bend, double value) noexcept {
  return bend == 0 ? value : std::lerp(value, kLevel * kSensorCurves[sensor](value / kLevel), bend);
}

// Each pair of neighbouring columns turns by 30 to 60 degrees, far from any mere swap of sources.
void StirredScene::turn() noexcept {
  for (std::size_t column = 0; column + 1 < kSources; ++column) {
    const double angle = std::numbers::pi / 6 * (1 + dice(stirs_done_, column));
    for (std::size_t row = 0; row < kSources; ++row) {
      double& a = matrix_[row * kSources + column];
      double& b = matrix_[row * kSources + column + 1];
      b = std::sin(angle) * std::exchange(a, std::cos(angle) * a - std::sin(angle) * b) + std::cos(angle) * b;
    }
  }
}

bool StirredScene::render(OutputView sources, OutputView mixture) noexcept {
  if (!shapes_match(sources, kSources, mixture, kSources)) return false;
  for (; stirs_done_ < stirs_; ++stirs_done_) turn();
  for (; glitches_begun_ < glitches_; ++glitches_begun_) glitch_frames_left_ = glitch_frames_;
  const double bend = bend_;
  scene_.render(sources);
  for (std::size_t frame = 0; frame < sources.frames(); ++frame) {
    for (std::size_t row = 0; row < kSources; ++row) {
      double sum = 0;
      for (std::size_t column = 0; column < kSources; ++column)
        sum += matrix_[row * kSources + column] * sources(frame, column);
      mixture(frame, row) = static_cast<float>(reading(row, bend, sum));
    }
    if (glitch_frames_left_ == 0) continue;
    mixture(frame, (glitches_begun_ - 1) % kSources) +=
        static_cast<float>(kGlitchWidth * (dice(glitches_begun_, glitch_frames_left_--) - 0.5));
  }
  return true;
}

}  // namespace gaussline
