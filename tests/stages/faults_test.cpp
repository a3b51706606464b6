// Streams that misbehave: outputs stay finite, quality returns, and `status` says what happened.
#include <gtest/gtest.h>

#include <functional>
#include <limits>

#include "stages/kinds.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

struct Fault {
  const char* name;
  std::function<void(Signal&)> apply;
  /// The count that must show it, if any.
  std::uint64_t StreamCounts::*count = nullptr;
};

std::ostream& operator<<(std::ostream& out, const Fault& fault) { return out << fault.name; }

auto overwrite(std::size_t channels, std::size_t first, std::size_t count, float value) {
  return [=](Signal& x) {
    for (std::size_t c = 0; c < channels; ++c) std::ranges::fill(x[c].subspan(first, count), value);
  };
}

auto rescale(std::size_t channels, std::size_t first, std::size_t count, float gain, float offset = 0) {
  return [=](Signal& x) {
    for (std::size_t c = 0; c < channels; ++c) {
      for (float& sample : x[c].subspan(first, count)) sample = gain * sample + offset;
    }
  };
}

constexpr std::size_t kFaultFrames = 57344;
using Limits = std::numeric_limits<float>;

std::vector<Fault> faults() {
  return {
      {"NanBurst", overwrite(1, 10000, 1000, Limits::quiet_NaN()), &StreamCounts::missing_samples},
      {"NanFromTheStart", overwrite(3, 0, 3000, Limits::quiet_NaN()), &StreamCounts::missing_samples},
      {"Infinity", overwrite(2, 10000, 1, Limits::infinity()), &StreamCounts::missing_samples},
      {"Spike", overwrite(1, 10000, 1, 1e9F), &StreamCounts::spikes},
      {"SpikeAtTheStart", overwrite(1, 3, 1, 1e9F)},
      {"LargestFloat", overwrite(3, 10000, 300, Limits::max())},
      {"LoudBurst", rescale(1, 10000, 2000, 1e7F)},
      {"SilentStart", overwrite(3, 0, 15000, 0), &StreamCounts::flat_samples},
      {"SilentGap", overwrite(3, 8000, 12000, 0), &StreamCounts::flat_samples},
      {"StuckChannel", overwrite(1, 8000, 12000, 0.7F), &StreamCounts::flat_samples},
      {"Denormals", rescale(3, 8000, 12000, 1e-41F), &StreamCounts::flat_samples},
      {"Tesla", rescale(3, 0, kFaultFrames, 1e-13F)},
      {"HugeUnits", rescale(3, 0, kFaultFrames, 1e30F)},
      {"MixedUnits", rescale(1, 0, kFaultFrames, 1e-9F)},
      {"UnitsChange", rescale(3, 0, 10000, 1e-13F)},
      {"LargeOffset", rescale(3, 0, kFaultFrames, 1, 1000)},
      {"OffsetJump", rescale(1, 10000, kFaultFrames - 10000, 1, 3000)},
  };
}

class Faults : public testing::TestWithParam<Fault> {
 protected:
  /// The output once the fault is long past.
  Signal afterwards(auto stage) {
    Signal x = clean_;
    GetParam().apply(x);
    const Signal y = through(stage, x);
    EXPECT_TRUE(all_finite(y));
    const StreamCounts& counts = stage.status().counts;
    EXPECT_TRUE(GetParam().count == nullptr || counts.*GetParam().count > 0);
    return y.slice(kFaultFrames - 12288, 12288);
  }

  Random random_{1};
  Signal s_ = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, kFaultFrames, random_);
  Signal clean_ = mix(random_mixing(3, random_), s_);
};

TEST_P(Faults, EveryStageRecovers) {
  const Signal gaussian = afterwards(Gaussianizer({.channels = 3}));
  const Signal white = afterwards(Whitener({.channels = 3}));
  for (std::size_t c = 0; c < 3; ++c) {
    EXPECT_LT(distance_from_normal(gaussian[c]), 0.015);
    EXPECT_NEAR(covariance(white[c], white[c]), 1, 0.08);
    EXPECT_NEAR(covariance(white[c], white[(c + 1) % 3]), 0, 0.05);
  }
  const Signal truth = s_.slice(kFaultFrames - 12288, 12288);
  EXPECT_GT(separation_db(afterwards(SoundSeparator::make(3)), truth), 30);
  EXPECT_GT(separation_db(afterwards(SlowSeparator::make(3)), truth), 25);
  afterwards(HomomorphicSeparator::make(3));
  afterwards(PostNonlinearSeparator::make(3));
  afterwards(KnownSourceSeparator::make(3));

  Signal pairs(4, kFaultFrames);
  std::ranges::copy(clean_.samples, pairs.samples.begin());
  GetParam().apply(pairs);
  Separator complex = ComplexSeparator::make(4);
  EXPECT_TRUE(all_finite(through(complex, pairs)));
}

INSTANTIATE_TEST_SUITE_P(Stream, Faults, testing::ValuesIn(faults()),
                         [](const auto& fault) { return fault.param.name; });

TEST(MissingSamples, TouchOnlyTheirOwnOutputsInTheGaussianizer) {
  Random random(2);
  const Signal clean = sources({Shape::kLaplace, Shape::kLaplace}, 10000, random);
  Signal x = clean;
  overwrite(1, 6000, 100, Limits::quiet_NaN())(x);
  Gaussianizer first({.channels = 2});
  Gaussianizer second({.channels = 2});
  const Signal expected = through(first, clean);
  const Signal y = through(second, x);
  EXPECT_TRUE(std::ranges::equal(y[1], expected[1]));
  EXPECT_EQ(y[0][6050], 0);
  EXPECT_GT(correlation(y[0].subspan(6100), expected[0].subspan(6100)), 0.9995);
}

TEST(MissingSamples, AChannelThatNeverReportsDoesNotStopTheSeparator) {
  Random random(3);
  const Signal s = sources({Shape::kLaplace, Shape::kUniform}, 16384, random);
  Signal x = mix(random_mixing(3, random, 2), s);
  overwrite(1, 0, x.frames, Limits::quiet_NaN())(x);
  Separator separator({.channels = 3});
  EXPECT_GT(separation_db(through(separator, x), s), 30);
}

}  // namespace
}  // namespace gaussline::test
