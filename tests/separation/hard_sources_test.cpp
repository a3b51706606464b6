// Sources that break the usual assumptions: they are separated, or else `status` does not say so.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

void fill_with_tone(std::span<float> channel, double cycles_a_frame, Random& random) {
  const double phase = random.uniform();
  for (std::size_t t = 0; t < channel.size(); ++t)
    channel[t] = static_cast<float>(std::sin(2 * std::numbers::pi * (cycles_a_frame * t + phase)));
}

class HardSources : public testing::TestWithParam<int> {
 protected:
  /// Mixes the sources at random.
  double separated_db(const Signal& s, double rate_hz = 48000) {
    Separator separator({.channels = s.channels, .rate_hz = rate_hz});
    return separation_db(through(separator, mix(random_mixing(s.channels, random_), s)), s);
  }

  static SeparatorStatus status_after(const Signal& x, bool complex = false) {
    Separator separator({.channels = x.channels, .rate_hz = 8000, .complex = complex});
    through(separator, x);
    return separator.status();
  }

  Random random_{static_cast<std::uint64_t>(GetParam())};
};

TEST_P(HardSources, SeparatesTonesSlowerThanAHop) {
  Signal s(2, 96000);
  fill_with_tone(s[0], 50 / 48000.0, random_);
  fill_with_tone(s[1], 60 / 48000.0, random_);
  EXPECT_GT(separated_db(s), 30);
}

TEST_P(HardSources, SeparatesRarePulsesOnSilence) {
  Signal s(3, 96000);
  for (float& sample : s.samples)
    sample = random_.uniform() < 0.005 ? static_cast<float>(random_.normal()) : 0;
  EXPECT_GT(separated_db(s), 25);
}

TEST_P(HardSources, SeparatesAWeakSourceFromASlowSquareWave) {
  for (const auto& [rate_hz, frames] : {std::pair{16000.0, 96000}, {250.0, 12000}}) {
    Signal s = sources({Shape::kLaplace, Shape::kLaplace}, frames, random_);
    fill_with_tone(s[0], 12.0 / frames, random_);
    for (float& sample : s[0]) sample = std::copysign(50.0F, sample);
    EXPECT_GT(separated_db(s, rate_hz), 25) << rate_hz;
  }
}

TEST_P(HardSources, DoesNotClaimThreeTalkersOnTwoChannels) {
  const double turn = random_.uniform();
  Table mixing(2, std::vector<double>(3));
  for (std::size_t k = 0; k < 3; ++k) {
    mixing[0][k] = std::cos(turn + std::numbers::pi * k / 3);
    mixing[1][k] = std::sin(turn + std::numbers::pi * k / 3);
  }
  EXPECT_FALSE(status_after(mix(mixing, talkers(3, 104000))).separated);
}

TEST_P(HardSources, DoesNotClaimHeavilyClippedSpeech) {
  Signal x = mix({{1, 0.5 + 0.3 * random_.uniform()}, {-0.6, 1}}, talkers(2, 104000));
  for (float& sample : x.samples) sample = std::clamp(sample, -0.5F, 0.5F);
  EXPECT_FALSE(status_after(x).separated);
}

TEST_P(HardSources, KeepsItsLockThroughThePausesOfEightBitSpeech) {
  Signal x = mix(random_mixing(3, random_), talkers(3, 104000));
  const float step = std::ranges::max(x.samples) / 127;
  for (float& sample : x.samples) sample = std::round(sample / step);
  Separator separator({.channels = 3, .rate_hz = 8000});
  through(separator, x.slice(0, 32000));  // by when every talker has been heard
  const std::uint64_t relocks = separator.status().relocks;
  through(separator, x.slice(32000, 72000));
  EXPECT_EQ(separator.status().relocks, relocks);
}

TEST_P(HardSources, KeepsItsLockOnBpskWithNoNoise) {
  Signal s(6, 65536);
  for (std::size_t c = 0; c < s.channels; c += 2) {
    for (float& sample : s[c]) sample = random_.uniform() < 0.5 ? -1 : 1;
  }
  Table mixing = random_mixing(6, random_, 3);
  for (std::size_t i = 0; i < 6; i += 2) {
    for (std::size_t j = 0; j < 6; j += 2) {
      mixing[i][j + 1] = -mixing[i + 1][j];
      mixing[i + 1][j + 1] = mixing[i][j];
    }
  }
  const SeparatorStatus status = status_after(mix(mixing, s), true);
  EXPECT_TRUE(status.separated);
  EXPECT_EQ(status.relocks, 0U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, HardSources, testing::Values(1, 2, 3));

}  // namespace
}  // namespace gaussline::test
