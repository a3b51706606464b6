#include "gaussline/gaussianizer.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/allocations.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

Signal gaussianized(const Signal& x, Estimator estimator = Estimator::kRobust) {
  Gaussianizer gaussianizer({.channels = x.channels, .estimator = estimator});
  return through(gaussianizer, x);
}

TEST(Gaussianizer, MakesEveryShapeStandardNormal) {
  Random random(1);
  const Signal y =
      gaussianized(sources({Shape::kNormal, Shape::kLaplace, Shape::kUniform, Shape::kExponential,
                            Shape::kBimodal, Shape::kLognormal, Shape::kCauchy},
                           65536, random));
  for (std::size_t c = 0; c < y.channels; ++c) {
    const auto settled = y[c].subspan(8192);
    EXPECT_LT(distance_from_normal(settled), 0.01) << c;
    EXPECT_NEAR(covariance(settled, settled), 1, 0.02) << c;
  }
}

TEST(Gaussianizer, ThePapersEstimatorHandlesLightTails) {
  Random random(2);
  const Signal y = gaussianized(sources({Shape::kNormal, Shape::kUniform}, 65536, random), Estimator::kPaper);
  for (std::size_t c = 0; c < y.channels; ++c)
    EXPECT_LT(distance_from_normal(y[c].subspan(8192)), 0.012) << c;
}

TEST(Gaussianizer, IsUsefulFromTheFirstFrames) {
  Random random(3);
  EXPECT_LT(distance_from_normal(gaussianized(sources({Shape::kExponential}, 300, random))[0]), 0.1);
}

TEST(Gaussianizer, RecoversFromALevelJumpWithinAWindow) {
  for (const auto& [gain, offset] : {std::pair{100.0F, 0.0F}, {0.001F, 0.0F}, {1.0F, 5000.0F}}) {
    Random random(4);
    Signal x = sources({Shape::kLaplace}, 24576, random);
    for (float& sample : x[0].subspan(12288)) sample = gain * sample + offset;
    EXPECT_LT(distance_from_normal(gaussianized(x)[0].subspan(12288 + 4096, 4096)), 0.03) << gain;
  }
}

TEST(Gaussianizer, PutsTiesInTheMiddleThirdOfTheirRanks) {
  Random random(5);
  Signal x = sources({Shape::kExponential}, 32768, random);
  for (float& sample : x[0]) sample = random.uniform() < 0.6 ? 0 : sample + 1;
  const Signal y = gaussianized(x);
  EXPECT_NEAR(mean(y[0].subspan(8192)), 0, 0.05);
  for (std::size_t t = 8192; t < x.frames; ++t) {
    if (x[0][t] != 0) continue;
    ASSERT_NEAR(std::erfc(-y[0][t] / std::sqrt(2)) / 2, 0.3, 0.1);  // the tie spans ranks 0 to 0.6
  }
}

TEST(Gaussianizer, DoesNotFitACombToCoarseSteps) {
  Random random(6);
  Signal x = sources({Shape::kNormal}, 16384, random);
  for (float& sample : x[0]) sample = std::round(2 * sample);
  Gaussianizer gaussianizer({});
  through(gaussianizer, x);
  EXPECT_NEAR(gaussianizer.marginal(0).pdf(0.5), 0.193, 0.03);  // N(0, 4), half way between two steps
}

TEST(Gaussianizer, AConstantChannelGivesZerosAndSparesTheOthers) {
  Random random(7);
  Signal x = sources({Shape::kLaplace, Shape::kLaplace}, 8192, random);
  std::ranges::fill(x[1], 2.5F);
  Gaussianizer gaussianizer({.channels = 2});
  const Signal y = through(gaussianizer, x);
  EXPECT_TRUE(std::ranges::all_of(y[1], [](float sample) { return sample == 0; }));
  EXPECT_EQ(gaussianizer.status().counts.flat_samples, 8192U);
  EXPECT_EQ(gaussianizer.marginal(1).quantile(0.3), 2.5);
  EXPECT_LT(distance_from_normal(y[0]), 0.02);
}

TEST(Gaussianizer, InvertsItsFrozenMap) {
  Random random(8);
  Gaussianizer gaussianizer({.channels = 2});
  const Signal x = sources({Shape::kLognormal, Shape::kLaplace}, 5000, random);
  through(gaussianizer, x);
  gaussianizer.freeze();
  Signal back = through(gaussianizer, x);
  ASSERT_TRUE(gaussianizer.inverse(back.view(), back.view()));
  for (std::size_t i = 0; i < x.samples.size(); ++i) {
    ASSERT_NEAR(back.samples[i], x.samples[i], 2e-3 * (1 + std::abs(x.samples[i])));
  }
}

TEST(Gaussianizer, FreezingTakesInTheUnfinishedHop) {
  Signal x(1, 100);
  for (std::size_t t = 0; t < x.frames; ++t) x[0][t] = static_cast<float>(t);
  Gaussianizer gaussianizer({});
  through(gaussianizer, x);
  gaussianizer.freeze();
  EXPECT_NEAR(gaussianizer.marginal(0).quantile(0.5), 49.5, 1.5);
}

TEST(Gaussianizer, TakesAtMost64KiBAChannel) {
  EXPECT_LT(allocations_in([] { Gaussianizer({.channels = 64, .window_frames = 4096}); }).bytes, 64U * 65536);
}

TEST(Gaussianizer, RefusesBadSettings) {
  EXPECT_THROW(Gaussianizer({.channels = 0}), std::invalid_argument);
  EXPECT_THROW(Gaussianizer({.window_frames = 8}), std::invalid_argument);
  EXPECT_THROW(Gaussianizer({.channels = 1024, .window_frames = kMaxWindowFrames}), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
