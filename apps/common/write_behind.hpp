// Writes each block on a second thread while the next is read and processed.
#pragma once

#include <functional>
#include <future>
#include <utility>
#include <vector>

#include "gaussline/io.hpp"

namespace gaussline::cli {

/// Declare it after whatever `write` uses: destroying it waits for the block in hand.
class WriteBehind {
 public:
  using Write = std::function<void(OutputView block, const io::Extras& extras)>;

  explicit WriteBehind(Write write) : write_(std::move(write)) {}

  /// Throws what writing the one before it threw.
  void operator()(OutputView block, const io::Extras& extras) {
    finish();
    if (block.frame_stride() != block.channels() || block.frames() * block.channels() < kWorthAThread)
      return write_(block, extras);
    samples_.assign(block.channel(0), block.channel(0) + block.frames() * block.channels());
    extras_ = extras;
    pending_ =
        std::async(std::launch::async, write_, interleaved(samples_, block.channels()), std::cref(extras_));
  }

  void finish() {
    if (pending_.valid()) pending_.get();
  }

 private:
  /// In samples. A live pipe's small blocks are written at once.
  static constexpr std::size_t kWorthAThread = 8192;

  Write write_;
  std::vector<float> samples_;
  io::Extras extras_;
  std::future<void> pending_;
};

}  // namespace gaussline::cli
