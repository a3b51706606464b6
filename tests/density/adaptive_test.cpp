// The density as it follows a stream.
#include <gtest/gtest.h>

#include "density/cases.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

std::vector<float> streamed_p_values(DensityConfig config, const Signal& x) {
  config.channels = x.channels;
  Density density(config);
  const Signal scores = through(density, x, 2);
  return {scores[Density::kPValue].begin(), scores[Density::kPValue].end()};
}

TEST(AdaptiveDensity, StaysCalibratedWhereTheModelIsWrong) {
  Random random(1);
  constexpr std::size_t kFrames = 30000;
  Signal bursty = gaussian_chain(4, kFrames, 0.5, random);
  for (std::size_t t = 0; t < kFrames; ++t) {
    const auto level = static_cast<float>(std::exp(random.normal()));
    for (std::size_t c = 0; c < 4; ++c) bursty[c][t] *= level;
  }
  Signal gappy = gaussian_chain(6, kFrames, 0.8, random);
  for (float& sample : gappy.samples) sample = random.uniform() < 0.1 ? kGap : sample;
  const Signal mixture = mix(random_mixing(3, random),
                             sources({Shape::kUniform, Shape::kBimodal, Shape::kCauchy}, kFrames, random));
  for (const Signal& x : {noisy_ring(kFrames, random), bursty, gappy, mixture}) {
    const std::vector<float> all = streamed_p_values({}, x);
    const auto p = std::span(all).subspan(2000);
    EXPECT_LT(distance_from_uniform(p), 0.03) << x.channels;
    EXPECT_NEAR(share_under(p, 0.01), 0.01, 0.006) << x.channels;  // three standard errors of 3072 frames
    EXPECT_LT(share_under(p, kAnomalyPValue), 5e-4) << x.channels;
  }
}

TEST(AdaptiveDensity, IsUsefulWithinAFewHundredFrames) {
  Random random(2);
  Signal x = gaussian_chain(3, 300, 0.5, random);
  x[1][299] = 9;
  const std::vector<float> p = streamed_p_values({}, x);
  EXPECT_EQ(p[10], 1);
  EXPECT_LT(share_under(std::span(p).first(299), 0.01), 0.04);
  EXPECT_LT(p[299], 1e-4);
}

TEST(AdaptiveDensity, FollowsALastingShiftAndIsSharpAgain) {
  for (const Anomalies choice : {Anomalies::kLearn, Anomalies::kSkip}) {
    for (const float shift : {12.0F, 1e5F}) {
      Random random(3);
      Signal x = gaussian_chain(3, 16000, 0.5, random);
      for (float& sample : x[1].subspan(10000)) sample += shift;
      x[1][12000] += 10;
      Density density({.channels = 3, .anomalies = choice});
      const Signal scores = through(density, x, 2);
      const std::span<const float> p = scores[Density::kPValue];
      EXPECT_EQ(share_under(p.subspan(10000, 256), kAnomalyPValue), 1);
      EXPECT_LT(share_under(p.subspan(10512, 1024), 0.01), 0.04);
      EXPECT_LT(p[12000], 1e-4);
      EXPECT_LT(distance_from_uniform(p.subspan(12500)), 0.08);
      EXPECT_EQ(density.status().shifts, 1U);
    }
  }
}

TEST(AdaptiveDensity, ARecurringFaultFadesOnlyIfAnomaliesAreLearned) {
  Random random(4);
  Signal x = gaussian_chain(2, 20000, 0.5, random);
  for (std::size_t t = 3019; t < x.frames; t += 20) x[0][t] += 12;
  EXPECT_GT(streamed_p_values({.anomalies = Anomalies::kLearn}, x).back(), 1e-3);
  EXPECT_LT(streamed_p_values({.anomalies = Anomalies::kSkip}, x).back(), 1e-10);
}

TEST(AdaptiveDensity, StrayFaultsStaySurprisingThroughAShiftAndAFreeze) {
  Random random(8);
  Signal x = gaussian_chain(3, 5000, 0, random);
  for (float& sample : x[0].subspan(3000)) sample += 20;
  for (std::size_t t = 300; t < 3000; t += 700) x[1][t] = 10;
  Density density({.channels = 3});
  const Signal early = through(density, x.slice(0, 3200), 2);
  for (std::size_t t = 300; t < 3000; t += 700) EXPECT_LT(early[Density::kPValue][t], 1e-8) << t;
  for (std::size_t t = 3200; t < 4000; t += 8) {
    through(density, x.slice(t, 8), 2);
    Density frozen = Density::load(density.save());
    frozen.freeze();
    Signal fault = x.slice(4999, 1);
    fault[2][0] = 12;
    ASSERT_LT(through(frozen, fault, 2)[Density::kPValue][0], 1e-3) << t;
  }
}

TEST(AdaptiveDensity, StartsFromSilenceAndOutlastsADropout) {
  Random random(5);
  Signal x = gaussian_chain(2, 20000, 0.9, random);
  x.paste(0, Signal(2, 3000));
  for (std::size_t c = 0; c < 2; ++c) std::ranges::fill(x[c].subspan(12000, 6000), kGap);
  x[0][18001] = 8;
  const std::vector<float> p = streamed_p_values({.window_frames = 2048}, x);
  EXPECT_EQ(share_under(std::span(p).first(3000), 0.01), 0);
  EXPECT_LT(share_under(std::span(p).subspan(4000, 4000), 0.001), 0.01);
  // One window renews the model, and the next its calibration.
  EXPECT_LT(distance_from_uniform(std::span(p).subspan(8000, 4000)), 0.06);
  EXPECT_LT(p[18001], kAnomalyPValue);
}

TEST(AdaptiveDensity, FollowsASlowDrift) {
  Random random(6);
  Signal x = gaussian_chain(2, 40000, 0.5, random);
  for (std::size_t t = 0; t < x.frames; ++t) x[0][t] += static_cast<float>(t) / 2000;
  Density density({.channels = 2, .window_frames = 1024});
  const Signal scores = through(density, x, 2);
  EXPECT_NEAR(share_under(scores[Density::kPValue].subspan(2000), 0.05), 0.05, 0.02);
  EXPECT_GT(mean(scores[Density::kLogDensity].subspan(30000)),
            gaussian_log(1, 0, 1) + gaussian_log(1, 0, 0.75) - 0.2);
}

TEST(AdaptiveDensity, CarriesOnFromAFit) {
  Random random(7);
  Density density = fitted({.window_frames = 1024}, gaussian_chain(2, 3000, 0.9, random));
  density.freeze(false);
  const Signal scores = through(density, gaussian_chain(2, 6000, -0.9, random), 2);
  EXPECT_GT(share_under(scores[Density::kPValue].first(50), 0.01), 0.3);
  EXPECT_LT(distance_from_uniform(scores[Density::kPValue].subspan(3000)), 0.06);
}

}  // namespace
}  // namespace gaussline::test
