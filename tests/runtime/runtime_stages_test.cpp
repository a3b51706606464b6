#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "gaussline/gaussline.hpp"
#include "gaussline/runtime.hpp"
#include "support/allocations.hpp"
#include "support/signals.hpp"

namespace gaussline {
namespace {

TEST(RuntimeWithStages, AChainGivesWhatTheStagesGiveByThemselves) {
  constexpr std::size_t kFrames = 20'000;
  std::vector<float> results(4 * kFrames);
  test::Random random(1);
  const test::Signal sources = test::sources(std::vector(4, test::Shape::kLaplace), kFrames, random);
  std::vector<float> samples = test::mix(test::random_mixing(4, random), sources).samples;

  Whitener whitener({.channels = 4});
  Separator separator({.channels = 4});
  Runtime runtime({.channels = 4, .delay_frames = 0}, chain(whitener, separator));
  ASSERT_TRUE(runtime.push(planar(samples, 4)));
  runtime.finish();
  EXPECT_EQ(runtime.pull(planar(results, 4)), kFrames);

  Whitener({.channels = 4}).process(planar(samples, 4), planar(samples, 4));
  Separator({.channels = 4}).process(planar(samples, 4), planar(samples, 4));
  EXPECT_TRUE(results == samples);

  Runtime mismatched({.channels = 2}, chain(whitener));
  mismatched.push(interleaved(samples.data(), 8, 2));
  EXPECT_THROW(mismatched.finish(), std::invalid_argument);
}

TEST(RuntimeWithStages, TheCallbackNeverAllocatesEvenInAnOverrun) {
  constexpr std::size_t kPoolBlocks = 3000;
  std::atomic<bool> stalled = false;
  Runtime runtime({.channels = 8, .block_frames = 64, .pool_blocks = kPoolBlocks},
                  [&](const Block& /*block*/) { stalled.wait(true); });
  std::vector<float> samples(8 * 64);
  const OutputView block = interleaved(samples, 8);
  const auto allocations = test::allocations_in([&] {
    for (int round = 0; round < 3; ++round) {
      stalled = true;
      for (std::size_t k = 0; k < kPoolBlocks + 7; ++k) {
        runtime.push(block);
        runtime.pull(block);
      }
      runtime.mark_gap(64);
      stalled = false;
      stalled.notify_one();
      while (runtime.status().backlog > 0) std::this_thread::yield();
      runtime.pull(block);
    }
  });
  EXPECT_EQ(allocations.calls, 0);
  EXPECT_EQ(runtime.status().overruns, 3);
  EXPECT_GT(runtime.status().skipped_frames, 0);
}

}  // namespace
}  // namespace gaussline
