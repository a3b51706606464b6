// The built-in scene as sensors hear it, with a mixture that can be changed (target gaussline::stream).
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/scene.hpp"

namespace gaussline {

class StirredScene {
 public:
  static constexpr std::size_t kSources = Scene::kNames.size();

  /// Throws as Scene does.
  explicit StirredScene(double rate_hz);

  /// Fills both with the next frames. It never allocates. False, with nothing done, for wrong shapes.
  bool render(OutputView sources, OutputView mixture) noexcept;
  /// Turns the mixing matrix through large angles, from the next `render` on. The mixture stays as well
  /// conditioned as it was. Any thread may call it.
  void stir() noexcept { ++stirs_; }

 private:
  Scene scene_;
  std::vector<double> matrix_;
  std::atomic<std::uint64_t> stirs_{0};
  std::uint64_t stirs_done_ = 0;
};

}  // namespace gaussline
