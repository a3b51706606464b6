#include "gaussline/stirred_scene.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/require.hpp"
#include "stream/dice.hpp"

namespace gaussline {

StirredScene::StirredScene(double rate_hz) : scene_(rate_hz), matrix_(Mixer(kSources).matrix()) {
  // Neighbouring sensors hear much the same, which gives whitening something to do.
  constexpr double kOwn = 0.8;
  constexpr double kNeighbour = 0.5;
  const std::vector<double> apart = matrix_;
  for (std::size_t k = 0; k < apart.size(); ++k)
    matrix_[k] = kOwn * apart[k] + kNeighbour * apart[(k + kSources) % apart.size()];
}

bool StirredScene::render(OutputView sources, OutputView mixture) noexcept {
  if (!shapes_match(sources, kSources, mixture, kSources)) return false;
  for (; stirs_done_ < stirs_; ++stirs_done_) {
    // Each pair of neighbouring columns turns by 30 to 60 degrees, far from any mere swap of sources.
    for (std::size_t column = 0; column + 1 < kSources; ++column) {
      const double angle = std::numbers::pi / 6 * (1 + dice(stirs_done_, column));
      for (std::size_t row = 0; row < kSources; ++row) {
        double& a = matrix_[row * kSources + column];
        double& b = matrix_[row * kSources + column + 1];
        b = std::sin(angle) * std::exchange(a, std::cos(angle) * a - std::sin(angle) * b) +
            std::cos(angle) * b;
      }
    }
  }
  scene_.render(sources);
  for (std::size_t frame = 0; frame < sources.frames(); ++frame) {
    for (std::size_t row = 0; row < kSources; ++row) {
      double sum = 0;
      for (std::size_t column = 0; column < kSources; ++column)
        sum += matrix_[row * kSources + column] * sources(frame, column);
      mixture(frame, row) = static_cast<float>(sum);
    }
  }
  return true;
}

}  // namespace gaussline
