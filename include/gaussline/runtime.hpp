// Runs stages on a worker thread, fed from a real-time callback (target gaussline::stream).
//
//   Whitener whitener({.channels = 8});
//   Separator separator({.channels = 8, .rate_hz = 48'000});
//   Runtime runtime({.channels = 8}, chain(whitener, separator));
//
//   runtime.push(in);                           // in the callback
//   runtime.pull(out);
//   runtime.call([&] { separator.freeze(); });  // on any other thread
//
// Blocks come from fixed pools, and their numbers travel through lock-free queues. The worker polls, since
// waking it would take a system call in the callback.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

#include "gaussline/frames.hpp"

namespace gaussline {

/// The limit on the samples in a pool: channels x block_frames x pool_blocks.
inline constexpr std::size_t kMaxPoolSamples = std::size_t{1} << 28;
inline constexpr std::size_t kMaxPoolBlocks = std::size_t{1} << 20;

struct RuntimeConfig {
  std::size_t channels = 1;
  /// Unset is `channels`. With 0 nothing comes back.
  std::optional<std::size_t> result_channels = std::nullopt;
  /// Best as the callback's own size: a longer push is split, and a shorter one takes a whole block.
  std::size_t block_frames = 256;
  /// How far the worker may fall behind before frames are lost.
  std::size_t pool_blocks = 512;
  /// The results that `pull` lets gather before it starts, to ride out the worker's jitter.
  std::size_t delay_frames = 1024;
  /// How long an idle worker sleeps. Each waking is a timer interrupt, which may land in a callback.
  double poll_s = 0.002;
};

/// What the worker is given.
struct Block {
  /// It may be overwritten.
  OutputView in;
  /// To be filled with as many frames.
  OutputView out;
  /// Its place in the stream, lost frames included.
  std::uint64_t first_frame = 0;
  /// The frames lost just before it.
  std::uint64_t gap_frames = 0;
};

struct RuntimeStatus {
  /// Frames that the worker has finished.
  std::uint64_t frames = 0;
  /// Gaps made because the pool was full.
  std::uint64_t overruns = 0;
  /// Gaps reported through `mark_gap`.
  std::uint64_t source_gaps = 0;
  /// In gaps of either kind.
  std::uint64_t lost_frames = 0;
  /// Times that `pull` ran dry.
  std::uint64_t underruns = 0;
  /// Results dropped because they were not pulled in time.
  std::uint64_t skipped_frames = 0;
  /// The share of the pool that waits for the worker, now and at the worst.
  double backlog = 0;
  double peak_backlog = 0;
  /// The time that the worker has spent on blocks.
  double busy_s = 0;
  /// The calls of `push` and `pull`, and how long they took. The times are rounded up by at most 1/16.
  std::uint64_t callbacks = 0;
  double callback_median_us = 0;
  double callback_p999_us = 0;
  double callback_max_us = 0;
};

class Runtime {
 public:
  using Work = std::function<void(const Block&)>;

  /// Allocates everything and starts the worker. Throws std::invalid_argument.
  Runtime(const RuntimeConfig& config, Work work);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  // These four never allocate, lock or wait. One thread calls the first three; `pull` may have its own.

  /// Copies the frames for the worker. False if the channels are wrong, or if they were lost to an overrun.
  /// An overrun lasts until half the pool is free, so that a slow worker gets few gaps and long runs.
  bool push(InputView in) noexcept;
  /// Whether `push` would take that many frames, for a source that can wait.
  [[nodiscard]] bool has_room(std::size_t frames) noexcept;
  /// Reports frames that were lost before they came here, as by a driver.
  void mark_gap(std::uint64_t frames) noexcept;
  /// Fills `out` with results, then zeros, and returns the number of results. If more than three times
  /// `delay_frames` would be left waiting, it skips ahead to restore the delay.
  std::size_t pull(OutputView out) noexcept;

  /// Runs `change` between two blocks, waits for it, and throws what it throws. For any thread but the
  /// callback's and the worker's.
  void call(const std::function<void()>& change);
  /// For any thread.
  [[nodiscard]] RuntimeStatus status() const noexcept;
  /// Whether the work has thrown. Later blocks are discarded.
  [[nodiscard]] bool failed() const noexcept;
  /// Works through what has been pushed and stops the worker. Throws what the work threw.
  void finish();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Work that runs stages in series, each with as many outputs as the runtime has result channels. They must
/// outlive the runtime.
Runtime::Work chain(auto& first, auto&... rest) {
  return [&first, &rest...](const Block& block) {
    if (!(first.process(block.in, block.out) && ... && rest.process(block.out, block.out))) {
      throw std::invalid_argument("a stage's channels do not match the runtime's");
    }
  };
}

}  // namespace gaussline
