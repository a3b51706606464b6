// Rank, the matrices, and removing components.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

class Cleaning : public testing::Test {
 protected:
  Random random_{1};
  Signal s_ = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, 32768, random_);
  /// Five channels hear the three sources.
  Table mixing_ = random_mixing(5, random_, 4);
  Signal x_ = mix(mixing_, s_);
};

TEST_F(Cleaning, FindsFewerSourcesThanChannelsAndLeavesTheSpareOutputsSilent) {
  Separator separator({.channels = 5});
  const Signal y = through(separator, x_);
  EXPECT_GT(separation_db(y, s_), 35);
  EXPECT_EQ(separator.status().rank, 3U);
  for (const std::size_t spare : {3, 4}) {
    EXPECT_FALSE(separator.status().outputs[spare].active);
    EXPECT_EQ(covariance(y[spare].last(8192), y[spare].last(8192)), 0);
  }
}

TEST_F(Cleaning, SeesAnAverageReferenceThroughTheRoundingOfItsFile) {
  Signal x = mix(mixing_, sources(std::vector(5, Shape::kLaplace), 16384, random_));
  for (std::size_t t = 0; t < x.frames; ++t) {
    const float average = (x[0][t] + x[1][t] + x[2][t] + x[3][t] + x[4][t]) / 5;
    for (std::size_t c = 0; c < 5; ++c) x[c][t] = std::round(500 * (x[c][t] - average));
  }
  Separator separator({.channels = 5});
  through(separator, x);
  EXPECT_EQ(separator.status().rank, 4U);
}

TEST_F(Cleaning, FollowsTheRankUpAndDown) {
  Separator separator({.channels = 5});
  Signal fewer = s_;
  std::ranges::fill(fewer[2], 0.0F);
  const Signal before = through(separator, mix(mixing_, fewer));
  EXPECT_EQ(separator.status().rank, 2U);
  const Signal after = through(separator, x_);
  EXPECT_EQ(separator.status().rank, 3U);
  EXPECT_GT(separation_db(after, s_), 33);
  for (const std::size_t source : {0, 1}) {
    EXPECT_EQ(best_output(after, s_, source, 30000, 1024), best_output(before, s_, source, 30000, 1024));
  }
  through(separator, mix(mixing_, fewer));
  EXPECT_EQ(separator.status().rank, 2U);
  const OutputStatus& stopped = separator.status().outputs[best_output(after, s_, 2, 30000, 1024)];
  EXPECT_TRUE(stopped.active && stopped.silent);
}

TEST_F(Cleaning, GivesAsFewComponentsAsAskedFor) {
  for (float& sample : x_.samples) sample += static_cast<float>(0.003 * random_.normal());
  Separator separator({.channels = 5, .components = 3});
  ASSERT_EQ(separator.output_channels(), 3U);
  EXPECT_GT(separation_db(through(separator, x_, 3), s_), 33);
}

TEST_F(Cleaning, TheMatricesReproduceTheOutputsAndTheInput) {
  for (float& sample : x_.samples) sample += 5;
  Separator separator({.channels = 5});
  through(separator, x_);
  separator.freeze();
  Signal centred = x_.slice(0, 500);
  const Signal y = through(separator, centred);
  for (std::size_t c = 0; c < 5; ++c) {
    for (float& sample : centred[c]) sample -= static_cast<float>(separator.mean()[c]);
  }
  const Signal by_matrix = mix(from_rows(separator.unmixing(), 5), centred);
  const Signal remixed = mix(from_rows(separator.mixing(), 5), y);
  for (std::size_t i = 0; i < y.samples.size(); ++i) {
    ASSERT_NEAR(by_matrix.samples[i], y.samples[i], 1e-4);
    ASSERT_NEAR(remixed.samples[i], centred.samples[i], 1e-3);
  }
}

TEST_F(Cleaning, RemovingNothingGivesTheInputBack) {
  Separator separator({.channels = 5});
  separator.remove({});
  EXPECT_TRUE(through(separator, x_).samples == x_.samples);
}

TEST_F(Cleaning, RemovesASourceOnlyOnceLockedAndKeepsTheOffsets) {
  Separator plain({.channels = 5});
  Signal kept = s_;
  std::ranges::fill(kept[1], 0.0F);
  Signal expected = mix(mixing_, kept);
  for (Signal* signal : {&x_, &expected}) {
    for (float& sample : signal->samples) sample += 5;
  }
  const std::array unwanted{best_output(through(plain, x_), s_, 1, 30000, 1024)};

  Separator separator({.channels = 5});
  separator.remove(unwanted);
  const Signal cleaned = through(separator, x_);
  EXPECT_TRUE(cleaned.slice(0, 1024).samples == x_.slice(0, 1024).samples);
  for (std::size_t c = 0; c < 5; ++c) {
    for (std::size_t t = 24576; t < x_.frames; ++t) ASSERT_NEAR(cleaned[c][t], expected[c][t], 0.05);
  }
  EXPECT_THROW(separator.remove(std::array<std::size_t, 1>{5}), std::invalid_argument);
}

TEST_F(Cleaning, AFaultStaysInItsOwnChannelAndAGapIsFilledFromTheOthers) {
  Separator learned({.channels = 5});
  through(learned, x_);
  learned.freeze();
  learned.remove(std::array<std::size_t, 1>{0});
  const Signal clean = x_.slice(0, 4000);
  const Signal expected = through(learned, clean);

  Signal x = clean;
  x[0][500] += 30;
  x[3][900] = 1e30F;
  std::ranges::fill(x[1].subspan(1500, 600), std::numeric_limits<float>::quiet_NaN());
  x[4][1700] = std::numeric_limits<float>::infinity();
  const Signal y = through(learned, x);
  for (std::size_t c = 0; c < 5; ++c) {
    for (std::size_t t = 0; t < x.frames; ++t) {
      const float spike = std::isfinite(x[c][t]) ? x[c][t] - clean[c][t] : 0;
      ASSERT_NEAR(y[c][t], expected[c][t] + spike, 0.02) << c << " " << t;
    }
  }
  EXPECT_EQ(learned.status().counts.missing_samples, 601U);
}

TEST_F(Cleaning, ALoudSourceIsNotTakenForASpike) {
  // The source to remove is heard almost only on the first channel.
  const Table mixing{{1, 0.5, 0.3}, {0.05, 1, -0.5}, {0, 0.4, 1}};
  Separator separator({.channels = 3});
  const std::array unwanted{best_output(through(separator, mix(mixing, s_)), s_, 0, 30000, 1024)};
  separator.freeze();
  separator.remove(unwanted);
  Signal s = s_.slice(0, 1000);
  s[0][500] = 200;
  EXPECT_LT(std::abs(through(separator, mix(mixing, s))[0][500]), 10);
}

}  // namespace
}  // namespace gaussline::test
