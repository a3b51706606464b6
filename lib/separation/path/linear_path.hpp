// The route of a block through the whitener or the separator: in through the screen, out through the map.
#pragma once

#include <algorithm>
#include <cstddef>

#include "dsp/input_screen.hpp"
#include "kernels/copy_block.hpp"
#include "separation/path/linear_map.hpp"
#include "state/state.hpp"

namespace gaussline {

struct LinearPath {
  LinearPath(std::size_t channels, std::size_t hop_frames) : screen(channels, hop_frames), map(channels) {}

  void reset() noexcept {
    screen.reset();
    map.reset();
  }

  /// Maps the frames from `first` up to the end of the hop, and holds them if it is to `keep` them. Returns
  /// how many that was. `apply(rows, frames)` gives the stage's output, by way of `map`.
  std::size_t pass(const InputView& in, const OutputView& out, std::size_t first, bool keep,
                   auto apply) noexcept {
    const std::size_t frames = std::min(in.frames() - first, screen.room());
    copy_block(apply(screen.stage(in.slice(first, frames)), frames), out.slice(first, frames));
    if (keep) screen.hold(frames);
    return frames;
  }

  void serialize(State& state, Archive* scratch) {
    screen.serialize(state["levels"], scratch);
    if (scratch != nullptr) (*scratch)(map);
  }

  InputScreen screen;
  LinearMap map;
};

}  // namespace gaussline
