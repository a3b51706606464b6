// Mixtures that change.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

/// The first two sources turn into one another by `radians` over the first `frames`.
Signal turned(const Signal& s, double radians, std::size_t frames) {
  Signal result = s;
  for (std::size_t t = 0; t < s.frames; ++t) {
    const double angle = radians * static_cast<double>(std::min(t, frames)) / static_cast<double>(frames);
    result[0][t] = static_cast<float>(std::cos(angle) * s[0][t] + std::sin(angle) * s[1][t]);
    result[1][t] = static_cast<float>(std::cos(angle) * s[1][t] - std::sin(angle) * s[0][t]);
  }
  return result;
}

TEST(Tracking, LocksFromColdAndAgainAfterAJump) {
  for (const double rate_hz : {48000.0, 1000.0}) {
    Random random(1);
    const Signal s = sources(std::vector(6, Shape::kLaplace), 32768, random);
    Signal x = mix(random_mixing(6, random), s);
    x.paste(16384, mix(random_mixing(6, random), s.slice(16384, 16384)));
    Separator separator({.channels = 6, .rate_hz = rate_hz});
    const Signal y = through(separator, x);
    EXPECT_GT(separation_db(y, s, 3072, 1024), 20) << rate_hz;
    EXPECT_GT(separation_db(y, s, 16384 + 5120, 1024), 20) << rate_hz;
    EXPECT_TRUE(separator.status().locked);
    EXPECT_EQ(separator.status().relocks, 1U);
  }
}

TEST(Tracking, SettlesEverDeeperOnASteadyMixture) {
  Random random(2);
  const Signal s = sources(std::vector(4, Shape::kLaplace), 262144, random);
  Separator separator({.channels = 4});
  const Signal y = through(separator, mix(random_mixing(4, random), s));
  EXPECT_GT(separation_db(y, s), separation_db(y, s, 12288, 4096) + 8);  // 16 times the frames: 12 dB at best
  EXPECT_GT(separation_db(y, s, 8192, s.frames - 8192), 35);             // with no swap on the way
  EXPECT_EQ(separator.status().relocks, 0U);
}

TEST(Tracking, FollowsADriftAndSettlesWhenItStops) {
  Random random(3);
  const Signal s = sources(std::vector(3, Shape::kLaplace), 262144, random);
  Separator separator({.channels = 3});
  const Signal y =
      through(separator, mix(random_mixing(3, random, 1), turned(s, std::numbers::pi / 2, 131072)));
  // A tracker that only forgets manages 32 dB at its best memory.
  EXPECT_GT(separation_db(y, s, 65536, 65536), 34);
  EXPECT_GT(separation_db(y, s), 38);
  for (std::size_t source = 0; source < 3; ++source) {
    EXPECT_EQ(best_output(y, s, source, 4096, 1024), best_output(y, s, source, 250000, 1024));
  }
}

TEST(Tracking, FollowsADriftInRealSpeech) {
  Random random(4);
  const Signal s = talkers(3, 104000);
  Separator separator({.channels = 3, .rate_hz = 8000});
  EXPECT_GT(separation_db(through(separator, mix(random_mixing(3, random, 1), turned(s, 0.5, s.frames))), s),
            28);
}

TEST(Tracking, KeepsItsMatrixThroughAPauseThatHoldsOnlyNoise) {
  Random random(5);
  const Signal s = talkers(3, 64000);
  const Signal speech = mix(random_mixing(3, random, 4), s);
  const auto noisy = [&](Signal x) {
    for (float& sample : x.samples) sample += static_cast<float>(0.003 * random.normal());
    return x;
  };
  Separator separator({.channels = 3, .rate_hz = 8000});
  through(separator, noisy(speech));
  const Signal before = mix(from_rows(separator.unmixing(), 3), speech);
  through(separator, noisy(Signal(3, 40000)));
  const Signal after = mix(from_rows(separator.unmixing(), 3), speech);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_GT(correlation(before[i], after[i]), 0.9999) << i;
}

TEST(Tracking, ASlowStreamRecoversSoonAfterAChannelReturns) {
  Random random(6);
  const Signal s = sources(std::vector(3, Shape::kLaplace), 20000, random);
  Signal x = mix(random_mixing(3, random), s);
  std::ranges::fill(x[1].subspan(8000, 5000), 0.0F);
  Separator separator({.channels = 3, .rate_hz = 250});
  EXPECT_GT(separation_db(through(separator, x), s, 16000, 4000), 25);
}

TEST(Tracking, KeepsItsMatrixThroughABriefDropout) {
  Random random(7);
  const Signal s = sources(std::vector(3, Shape::kLaplace), 36000, random);
  Signal x = mix(random_mixing(3, random), s);
  std::ranges::fill(x[1].subspan(32768, 1536), 0.0F);
  Separator separator({.channels = 3});
  EXPECT_GT(separation_db(through(separator, x), s, 34304, 1024), 33);
  EXPECT_EQ(separator.status().relocks, 0U);
}

TEST(Tracking, UpdatesMakeNoClicks) {
  // Smooth sources, so that any step in an output is the separator's own.
  Signal s(2, 40000);
  for (std::size_t t = 0; t < s.frames; ++t) {
    s[0][t] = static_cast<float>(std::sin(0.02 * t));
    s[1][t] = static_cast<float>(std::sin(0.0331 * t + 3 * std::sin(0.001 * t)));
  }
  Separator separator({.channels = 2});
  const Signal y = through(separator, mix({{1, 0.7}, {0.6, -1}}, turned(s, 1, s.frames)));
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t t = 16; t < y.frames; ++t) ASSERT_LT(std::abs(y[i][t] - y[i][t - 1]), 0.1) << t;
  }
}

}  // namespace
}  // namespace gaussline::test
