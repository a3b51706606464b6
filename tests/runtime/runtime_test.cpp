// These need no stage, so that they can also be built alone, under ThreadSanitizer.
#include "gaussline/runtime.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "gaussline/snapshots.hpp"
#include "gaussline/views.hpp"

namespace gaussline {
namespace {

using testing::ElementsAre;

void wait_until(const auto& condition) {
  while (!condition()) std::this_thread::yield();
}

/// One channel whose samples are their frames' numbers.
class Ramp {
 public:
  InputView next(std::size_t frames) {
    samples_.resize(frames);
    std::iota(samples_.begin(), samples_.end(), static_cast<float>(frames_));
    frames_ += frames;
    return interleaved(samples_, 1);
  }
  [[nodiscard]] std::size_t frames() const { return frames_; }

 private:
  std::vector<float> samples_;
  std::size_t frames_ = 0;
};

void echo(const Block& block) { copy_frames(block.in, block.out); }

std::vector<float> pulled(Runtime& runtime, std::size_t frames) {
  std::vector<float> samples(frames, -1);
  runtime.pull(interleaved(samples, 1));
  return samples;
}

TEST(Runtime, AStalledWorkerGivesOneCountedGapAndThenRecovers) {
  std::atomic<int> permits = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> gaps;
  Runtime runtime({.result_channels = 0, .block_frames = 4, .pool_blocks = 100}, [&](const Block& block) {
    wait_until([&] { return permits > 0; });
    --permits;
    EXPECT_EQ(block.in(0, 0), block.first_frame);
    if (block.gap_frames > 0) gaps.emplace_back(block.first_frame, block.gap_frames);
  });
  Ramp ramp;
  for (int block = 0; block < 110; ++block) EXPECT_EQ(runtime.push(ramp.next(4)), block < 100);
  EXPECT_EQ(runtime.status().backlog, 1);

  permits = 10;
  wait_until([&] { return runtime.status().frames == 40; });
  EXPECT_FALSE(runtime.push(ramp.next(4))) << "a little room would soon give another gap";

  permits = 1000;
  wait_until([&] { return runtime.status().frames == 400; });
  for (int block = 0; block < 50; ++block) EXPECT_TRUE(runtime.push(ramp.next(4)));
  runtime.finish();
  EXPECT_THAT(gaps, ElementsAre(testing::Pair(444, 44)));
  const RuntimeStatus status = runtime.status();
  EXPECT_THAT((std::array{status.overruns, status.lost_frames, status.frames, status.callbacks}),
              ElementsAre(1, 44, 600, 161));
  EXPECT_GE(status.callback_max_us, status.callback_median_us);
  EXPECT_GT(status.callback_median_us, 0);
}

TEST(Runtime, PassesOnAGapOfTheSource) {
  std::vector<std::uint64_t> gaps;
  Runtime runtime({.block_frames = 4}, [&](const Block& block) { gaps.push_back(block.gap_frames); });
  Ramp ramp;
  runtime.push(ramp.next(4));
  runtime.mark_gap(7);
  runtime.push(ramp.next(6));
  runtime.finish();
  EXPECT_THAT(gaps, ElementsAre(0, 7, 0));
  EXPECT_EQ(runtime.status().source_gaps, 1);
  EXPECT_EQ(runtime.status().overruns, 0);
}

TEST(Runtime, ResultsComeBackAtASteadyDelay) {
  Runtime runtime({.block_frames = 3, .delay_frames = 2}, echo);
  Ramp ramp;
  ramp.next(1);
  const auto feed = [&](std::size_t frames) {
    runtime.push(ramp.next(frames));
    wait_until([&] { return runtime.status().frames == ramp.frames() - 1; });
  };
  feed(3);
  EXPECT_THAT(pulled(runtime, 2), ElementsAre(0, 0));
  feed(2);
  EXPECT_THAT(pulled(runtime, 2), ElementsAre(1, 2));
  EXPECT_THAT(pulled(runtime, 4), ElementsAre(3, 4, 5, 0));
  EXPECT_THAT(pulled(runtime, 1), ElementsAre(0));
  EXPECT_EQ(runtime.status().underruns, 1);
  feed(20);
  EXPECT_THAT(pulled(runtime, 2), ElementsAre(22, 23));
  EXPECT_EQ(runtime.status().skipped_frames, 16);
}

TEST(Runtime, AccountsForEveryFrameWhileEveryThreadIsBusy) {
  struct Progress {
    std::uint64_t frames = 0;
    std::uint64_t twice = 0;
  };
  Snapshots<Progress> snapshots;
  Progress seen;
  std::uint64_t gap_frames = 0;
  int setting = 0;
  int last_setting = 0;
  Runtime runtime({.block_frames = 16, .pool_blocks = 70, .delay_frames = 64, .poll_s = 1e-5},
                  [&](const Block& block) {
                    gap_frames += block.gap_frames;
                    EXPECT_EQ(block.in(0, 0), seen.frames + gap_frames);
                    EXPECT_GE(setting, std::exchange(last_setting, setting));
                    seen = {seen.frames + block.in.frames(), seen.twice + 2 * block.in.frames()};
                    snapshots.publish([&](Progress& progress) { progress = seen; });
                    echo(block);
                  });

  std::atomic<bool> running = true;
  const auto change_settings = [&] {
    for (int k = 0; k < 100; ++k) runtime.call([&] { ++setting; });
  };
  std::jthread first_caller(change_settings);
  std::jthread second_caller(change_settings);
  std::jthread watcher([&] {
    for (std::uint64_t frames = 0; running; std::this_thread::yield()) {
      const Progress& progress = snapshots.latest();
      EXPECT_EQ(progress.twice, 2 * progress.frames);
      EXPECT_GE(progress.frames, std::exchange(frames, progress.frames));
      EXPECT_LE(runtime.status().lost_frames, 1 << 24);
    }
  });
  std::jthread player([&] {
    std::vector<float> samples(23);
    for (float last = -1; running; std::this_thread::yield()) {
      for (const float sample : std::span(samples).first(runtime.pull(interleaved(samples, 1))))
        EXPECT_GT(sample, std::exchange(last, sample));
    }
  });

  Ramp ramp;
  for (std::size_t push = 0; push < 10'000; ++push) {
    if (push % 100 == 0) wait_until([&] { return runtime.has_room(50); });
    runtime.push(ramp.next(1 + push % 40));
  }
  first_caller.join();
  second_caller.join();
  runtime.finish();
  running = false;
  EXPECT_EQ(setting, 200);
  EXPECT_EQ(seen.frames + runtime.status().lost_frames, ramp.frames());
}

TEST(Runtime, HandsExceptionsToWhoeverAsked) {
  Runtime runtime({}, [](const Block& /*block*/) { throw std::runtime_error("disk full"); });
  EXPECT_THROW(runtime.call([] { throw std::out_of_range("setting"); }), std::out_of_range);
  EXPECT_FALSE(runtime.failed());
  runtime.push(Ramp().next(1));
  wait_until([&] { return runtime.failed(); });
  EXPECT_THROW(runtime.finish(), std::runtime_error);
  bool called = false;
  runtime.call([&] { called = true; });
  EXPECT_TRUE(called);
}

TEST(Runtime, RefusesBadSettingsAndShapes) {
  for (const RuntimeConfig& config : {RuntimeConfig{.channels = 0},
                                      {.block_frames = 0},
                                      {.pool_blocks = 1},
                                      {.channels = 1024, .block_frames = 1 << 20},
                                      {.poll_s = 0}}) {
    EXPECT_THROW(Runtime(config, echo), std::invalid_argument);
  }
  Runtime runtime({.channels = 2}, echo);
  EXPECT_FALSE(runtime.push(Ramp().next(8)));
  EXPECT_THAT(pulled(runtime, 2), ElementsAre(0, 0));
}

TEST(Snapshots, ASlowReaderHoldsUpNothingAndCatchesUp) {
  Snapshots<int> snapshots(-1);
  const int& held = snapshots.latest();
  int published = 0;
  for (int k = 0; k < 10; ++k) snapshots.publish([&](int& value) { value = ++published; });
  EXPECT_EQ(held, -1);
  EXPECT_EQ(snapshots.latest(), published);
  EXPECT_TRUE(snapshots.publish([](int& value) { value = 99; }));
  EXPECT_EQ(snapshots.latest(), 99);
}

}  // namespace
}  // namespace gaussline
