#include "gaussline/runtime.hpp"

#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "base/require.hpp"
#include "gaussline/views.hpp"
#include "runtime/block_pool.hpp"
#include "runtime/durations.hpp"
#include "runtime/result_queue.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kCacheLineBytes = 64;

RuntimeConfig checked(RuntimeConfig config) {
  config.result_channels = config.result_channels.value_or(config.channels);
  require_within("channels", config.channels, 1, kMaxPoolSamples);
  require_within("result channels", *config.result_channels, 0, kMaxPoolSamples);
  require_within("the pool in blocks", config.pool_blocks, 2, kMaxPoolBlocks);
  require_within("the block in frames", config.block_frames, 1,
                 kMaxPoolSamples / config.pool_blocks / std::max(config.channels, *config.result_channels));
  require_within("the delay in frames", config.delay_frames, 0, kMaxPoolSamples);
  require(config.poll_s > 0 && config.poll_s <= 1, "the polling time must be above 0 and at most 1 s");
  return config;
}

}  // namespace

struct Runtime::Impl {
  Impl(const RuntimeConfig& settings, Work job)
      : config(checked(settings)),
        result_channels(*config.result_channels),
        blocks(config.pool_blocks, config.block_frames, config.channels),
        results(config.pool_blocks, config.block_frames, result_channels, config.delay_frames),
        work(std::move(job)),
        scratch(config.block_frames * result_channels),
        worker([this] { serve(); }) {}

  [[nodiscard]] std::size_t blocks_for(std::size_t frames) const noexcept {
    return (frames + config.block_frames - 1) / config.block_frames;
  }

  void lose(std::uint64_t frames) noexcept {
    position += frames;
    lost_frames += frames;
  }

  void serve() {
    while (true) {
      // Read first, so that whatever was pushed before the request to stop is still seen.
      const bool last_round = stopping;
      if (auto* task = change.exchange(nullptr)) std::packaged_task<void()>(std::move(*task))();
      if (const auto slot = blocks.receive()) {
        if (!failed) run_block(*slot);
        blocks.release(*slot);
      } else if (last_round) {
        return;
      } else {
        std::this_thread::sleep_for(std::chrono::duration<double>(config.poll_s));
      }
    }
  }

  void run_block(std::size_t slot) {
    const auto start = Durations::Clock::now();
    const auto [frames, first_frame] = blocks.label(slot);
    const Block block{.in = blocks.view(slot),
                      .out = interleaved(scratch.data(), frames, result_channels),
                      .first_frame = first_frame,
                      .gap_frames = first_frame - expected_frame};
    expected_frame = first_frame + frames;
    peak_backlog_blocks = std::max<std::uint64_t>(peak_backlog_blocks, backlog_blocks());
    try {
      work(block);
      if (result_channels > 0) results.write(block.out);
    } catch (...) {
      failure = std::current_exception();
      failed = true;
    }
    busy_ns += std::chrono::nanoseconds(Durations::Clock::now() - start).count();
    ++done_blocks;
    done_frames += frames;
  }

  [[nodiscard]] std::uint64_t backlog_blocks() const noexcept {
    const std::uint64_t done = done_blocks;
    return sent_blocks - done;
  }

  void stop() {
    const std::lock_guard lock(callers);
    stopping = true;
    if (worker.joinable()) worker.join();
  }

  const RuntimeConfig config;
  const std::size_t result_channels;
  BlockPool blocks;
  ResultQueue results;
  Durations callback_times;

  // Written by the callback.
  alignas(kCacheLineBytes) std::uint64_t position = 0;
  bool overrunning = false;
  std::atomic<std::uint64_t> sent_blocks{0};
  std::atomic<std::uint64_t> overruns{0};
  std::atomic<std::uint64_t> source_gaps{0};
  std::atomic<std::uint64_t> lost_frames{0};

  // Written by the worker.
  alignas(kCacheLineBytes) Work work;
  std::vector<float> scratch;
  std::uint64_t expected_frame = 0;
  std::exception_ptr failure;
  std::atomic<bool> failed{false};
  std::atomic<std::uint64_t> done_blocks{0};
  std::atomic<std::uint64_t> done_frames{0};
  std::atomic<std::uint64_t> peak_backlog_blocks{0};
  std::atomic<std::int64_t> busy_ns{0};

  // The other threads take turns; neither the callback nor the worker ever holds the mutex.
  std::mutex callers;
  std::atomic<std::packaged_task<void()>*> change{nullptr};
  std::atomic<bool> stopping{false};
  std::thread worker;
};

Runtime::Runtime(const RuntimeConfig& config, Work work)
    : impl_(std::make_unique<Impl>(config, std::move(work))) {}
Runtime::~Runtime() { impl_->stop(); }

bool Runtime::has_room(std::size_t frames) noexcept {
  const std::size_t reserve = impl_->overrunning ? impl_->config.pool_blocks / 2 : 0;
  return impl_->blocks.has_free(std::max(impl_->blocks_for(frames), reserve));
}

bool Runtime::push(InputView in) noexcept {
  Impl& self = *impl_;
  const Stopwatch stopwatch(self.callback_times);
  if (in.channels() != self.config.channels) return false;
  if (!has_room(in.frames())) {
    if (!std::exchange(self.overrunning, true)) ++self.overruns;
    self.lose(in.frames());
    return false;
  }
  self.overrunning = false;
  // Sending publishes it, and a locked addition here would wait for every store before it.
  self.sent_blocks.store(self.sent_blocks + self.blocks_for(in.frames()), std::memory_order_relaxed);
  for (std::size_t first = 0; first < in.frames(); first += self.config.block_frames) {
    const std::size_t frames = std::min(self.config.block_frames, in.frames() - first);
    const std::size_t slot = self.blocks.acquire();
    self.blocks.label(slot) = {.frames = frames, .first_frame = self.position};
    copy_frames(in.slice(first, frames), self.blocks.view(slot));
    self.blocks.send(slot);
    self.position += frames;
  }
  return true;
}

void Runtime::mark_gap(std::uint64_t frames) noexcept {
  ++impl_->source_gaps;
  impl_->lose(frames);
}

std::size_t Runtime::pull(OutputView out) noexcept {
  const Stopwatch stopwatch(impl_->callback_times);
  if (out.channels() == impl_->result_channels) return impl_->results.read(out);
  fill_frames(out, 0);
  return 0;
}

void Runtime::call(const std::function<void()>& change) {
  const std::lock_guard lock(impl_->callers);
  if (impl_->stopping) return change();
  std::packaged_task<void()> task(std::cref(change));
  std::future<void> done = task.get_future();
  impl_->change = &task;
  done.get();
}

RuntimeStatus Runtime::status() const noexcept {
  const Impl& self = *impl_;
  const auto pool_blocks = static_cast<double>(self.config.pool_blocks);
  return {.frames = self.done_frames,
          .overruns = self.overruns,
          .source_gaps = self.source_gaps,
          .lost_frames = self.lost_frames,
          .underruns = self.results.underruns(),
          .skipped_frames = self.results.skipped_frames(),
          .backlog = static_cast<double>(self.backlog_blocks()) / pool_blocks,
          .peak_backlog = static_cast<double>(self.peak_backlog_blocks) / pool_blocks,
          .busy_s = 1e-9 * static_cast<double>(self.busy_ns),
          .callbacks = self.callback_times.count(),
          .callback_median_us = self.callback_times.quantile_us(0.5),
          .callback_p999_us = self.callback_times.quantile_us(0.999),
          .callback_max_us = self.callback_times.quantile_us(1)};
}

bool Runtime::failed() const noexcept { return impl_->failed; }

void Runtime::finish() {
  impl_->stop();
  if (impl_->failure) std::rethrow_exception(impl_->failure);
}

}  // namespace gaussline
