// The built-in scene as sensors hear it, with a mixture and sensors that can be changed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gaussline/frames.hpp"
#include "scenes/scene.hpp"

namespace gaussline {

class StirredScene {
 public:
  static constexpr std::size_t kSources = Scene::kNames.size();
  /// About the RMS of each channel of the linear mixture.
  static constexpr double kLevel = 0.1;

  /// Throws as Scene does.
  explicit StirredScene(double rate_hz);

  /// Fills both with the next frames. It never allocates. False, with nothing done, for wrong shapes.
  bool render(OutputView sources, OutputView mixture) noexcept;

  // Any thread may call these. They hold from the next `render` on.

  /// Turns the mixing matrix through large angles. The mixture stays as well conditioned as it was.
  void stir() noexcept { ++stirs_; }
  /// From 0, for straight sensors, to 1.
  void bend(double amount) noexcept { bend_ = amount; }
  /// Makes one sensor crackle for a moment: the first, then each in turn.
  void glitch() noexcept { ++glitches_; }

  /// What a sensor reads for a value of the linear mixture. Each has a rising curve of its own.
  [[nodiscard]] static double reading(std::size_t sensor, double bend, double value) noexcept;

 private:
  void turn() noexcept;

  Scene scene_;
  std::size_t glitch_frames_;
  std::vector<double> matrix_;
  std::atomic<std::uint64_t> stirs_{0};
  std::uint64_t stirs_done_ = 0;
  std::atomic<double> bend_{0};
  std::atomic<std::uint64_t> glitches_{0};
  std::uint64_t glitches_begun_ = 0;
  std::size_t glitch_frames_left_ = 0;
};

}  // namespace gaussline
