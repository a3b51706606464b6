// Writes each block on a second thread while the next is read and processed.
#pragma once

#include <functional>
#include <future>

#include "block_buffer.hpp"
#include "gaussline/io.hpp"

namespace gaussline::cli {

/// Declare it after whatever `write` uses: destroying it waits for the block in hand.
class WriteBehind {
 public:
  /// Calls `write(block, extras)`. Throws what writing the one before it threw.
  template <class Sample>
  void operator()(FrameView<Sample> block, const io::Extras& extras, auto write) {
    finish();
    if (block.frame_stride() != block.channels() || block.frames() * block.channels() < kWorthAThread)
      return write(block, extras);
    extras_ = extras;
    pending_ = std::async(std::launch::async, write, buffer_.copy<Sample>(block), std::cref(extras_));
  }

  void finish() {
    if (pending_.valid()) pending_.get();
  }

 private:
  /// In samples. A live pipe's small blocks are written at once.
  static constexpr std::size_t kWorthAThread = 8192;

  BlockBuffer buffer_;
  io::Extras extras_;
  std::future<void> pending_;
};

}  // namespace gaussline::cli
