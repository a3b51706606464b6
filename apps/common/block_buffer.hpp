// Room for a block, of floats or of a table's doubles.
#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline::cli {

/// Each view is interleaved, and lasts until the next of its type.
class BlockBuffer {
 public:
  template <class Sample>
  FrameView<Sample> room(std::size_t frames, std::size_t channels) {
    auto& samples = std::get<std::vector<Sample>>(samples_);
    samples.resize(frames * channels);
    return interleaved(samples.data(), frames, channels);
  }

  /// Of a block that is interleaved with nothing between its frames, as in the next.
  template <class To, class From>
  FrameView<To> copy(FrameView<From> block) {
    const FrameView<To> result = room<To>(block.frames(), block.channels());
    std::transform(block.channel(0), block.channel(0) + block.frames() * block.channels(), result.channel(0),
                   [](From sample) { return static_cast<To>(sample); });
    return result;
  }

  static OutputView as_floats(OutputView block) { return block; }
  OutputView as_floats(DoubleOutputView block) { return copy<float>(block); }

 private:
  std::tuple<std::vector<float>, std::vector<double>> samples_;
};

}  // namespace gaussline::cli
