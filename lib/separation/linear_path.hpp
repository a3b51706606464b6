// The route of a block through the whitener or the separator: in through the screen, out through the map.
#pragma once

#include <algorithm>
#include <cstddef>

#include "separation/input_screen.hpp"
#include "separation/linear_map.hpp"

namespace gaussline {

struct LinearPath {
  LinearPath(std::size_t channels, std::size_t hop_frames) : screen(channels, hop_frames), map(channels) {}

  void reset() noexcept {
    screen.reset();
    map.reset();
    counts = {};
    frozen = false;
  }

  /// Maps the frames up to the end of the hop, and holds them unless frozen. Returns how many that was.
  std::size_t pass(InputView in, OutputView out) noexcept {
    const std::size_t frames = std::min(in.frames(), screen.room());
    counts.missing_samples += map.apply(screen.stage(in.slice(0, frames)), out.slice(0, frames));
    counts.frames += frames;
    if (!frozen) screen.hold(frames);
    return frames;
  }

  void serialize(Archive& archive) { archive(screen, map, counts, frozen); }

  InputScreen screen;
  LinearMap map;
  StreamCounts counts;
  bool frozen = false;
};

}  // namespace gaussline
