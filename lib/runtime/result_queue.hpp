#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

#include "gaussline/views.hpp"
#include "runtime/block_pool.hpp"

namespace gaussline {

/// Takes blocks from the worker and gives them out in pieces of any size, at a steady delay.
class ResultQueue {
 public:
  ResultQueue(std::size_t blocks, std::size_t block_frames, std::size_t channels, std::size_t delay_frames)
      : pool_(blocks, block_frames, channels), blocks_(blocks), delay_frames_(delay_frames) {}

  void write(InputView results) noexcept {
    if (!pool_.has_free(1)) {
      skipped_frames_ += results.frames();
      return;
    }
    const std::size_t slot = pool_.acquire();
    pool_.label(slot).frames = results.frames();
    copy_frames(results, pool_.view(slot));
    pool_.send(slot);
    ++waiting_blocks_;
    waiting_frames_ += results.frames();
  }

  std::size_t read(OutputView out) noexcept {
    std::size_t waiting = waiting_frames_;
    // Short blocks can fill the pool before they add up to the delay.
    flowing_ = flowing_ || waiting >= delay_frames_ + out.frames() || waiting_blocks_ == blocks_;
    if (waiting > 3 * delay_frames_ + out.frames()) {
      const std::size_t stale = waiting - delay_frames_ - out.frames();
      consume(stale, [](InputView /*piece*/, std::size_t /*first*/) {});
      skipped_frames_ += stale;
      waiting -= stale;
    }
    const std::size_t frames = flowing_ ? std::min(waiting, out.frames()) : 0;
    consume(frames, [&](InputView piece, std::size_t first) {
      copy_frames(piece, out.slice(first, piece.frames()));
    });
    fill_frames(out.slice(frames, out.frames() - frames), 0);
    if (flowing_ && frames < out.frames()) {
      flowing_ = false;
      ++underruns_;
    }
    return frames;
  }

  [[nodiscard]] std::uint64_t underruns() const noexcept { return underruns_; }
  [[nodiscard]] std::uint64_t skipped_frames() const noexcept { return skipped_frames_; }

 private:
  /// That many frames are known to be waiting.
  void consume(std::size_t frames, const auto& use) noexcept {
    for (std::size_t done = 0; done < frames;) {
      if (offset_ == 0) slot_ = *pool_.receive();
      const InputView block = pool_.view(slot_);
      const std::size_t count = std::min(block.frames() - offset_, frames - done);
      use(block.slice(offset_, count), done);
      done += count;
      offset_ = (offset_ + count) % block.frames();
      if (offset_ != 0) continue;
      --waiting_blocks_;
      pool_.release(slot_);
    }
    waiting_frames_ -= frames;
  }

  BlockPool pool_;
  std::size_t blocks_;
  std::size_t delay_frames_;
  std::atomic<std::size_t> waiting_blocks_{0};
  std::atomic<std::size_t> waiting_frames_{0};
  std::atomic<std::uint64_t> underruns_{0};
  std::atomic<std::uint64_t> skipped_frames_{0};
  // The reader's.
  bool flowing_ = false;
  std::size_t slot_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace gaussline
