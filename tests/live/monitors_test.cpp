#include "live/meters/monitors.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "scenes/stirred_scene.hpp"

namespace gaussline {
namespace {

constexpr float kAbsent = std::numeric_limits<float>::quiet_NaN();

std::vector<float> flat_noise(std::size_t frames, float rms, unsigned seed, float offset = 0) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> uniform(-std::sqrt(3.0F), std::sqrt(3.0F));
  std::vector<float> samples(frames);
  std::ranges::generate(samples, [&] { return offset + rms * uniform(random); });
  return samples;
}

TEST(Envelope, KeepsTheLatestFinishedColumns) {
  Envelope envelope(1, 3, 2);
  const std::vector<float> samples = {9, 9, 1, -2, kAbsent, kAbsent, kAbsent, 5, 7};
  envelope.add(interleaved(samples, 1).slice(0, 3));
  envelope.add(interleaved(samples, 1).slice(3, 6));
  using testing::FieldsAre;
  EXPECT_THAT(
      envelope.columns(0),
      testing::ElementsAre(FieldsAre(-2, 1), FieldsAre(testing::IsNan(), testing::IsNan()), FieldsAre(5, 5)));
}

TEST(RecentFrames, SpreadsOverTheSpanWithoutLockingOnToAPeriod) {
  RecentFrames recent(1, 100, 1000);
  for (int frame = 0; frame < 5000; ++frame) {
    const auto sample = static_cast<float>(frame);
    recent.add(interleaved(&sample, 1, 1));
  }
  const auto kept = recent.channel(0);
  EXPECT_NEAR(std::ranges::min(kept), 4005, 5);
  EXPECT_NEAR(std::ranges::max(kept), 4995, 5);
  EXPECT_LT(std::ranges::count_if(kept, [](float frame) { return std::fmod(frame, 10) == 0; }), 25);
}

TEST(Histogram, IsADensityOfTheFiniteSamples) {
  const std::vector<float> samples = {0, 1, 1, 4, 100, kAbsent};
  EXPECT_THAT(histogram(samples, {0, 4}, 2), testing::Pointwise(testing::DoubleEq(), {0.3, 0.1}));
  EXPECT_THAT(central_range(samples, 0.2), testing::FieldsAre(1, 4));
  EXPECT_THAT(central_range(std::vector<float>{3, 3}, 0), testing::FieldsAre(0, 6));
}

TEST(SourcePlane, LeavesOutOtherSourcesAndWhitensToARotation) {
  const std::array sources = {flat_noise(50'000, 1, 1), flat_noise(50'000, 1, 2), flat_noise(50'000, 1, 3)};
  std::array<std::vector<float>, 2> inputs;
  for (std::size_t t = 0; t < sources[0].size(); ++t) {
    inputs[0].push_back(3 * sources[0][t] + 4 * sources[1][t] + sources[2][t] + 50);
    inputs[1].push_back(t == 7 ? kAbsent : sources[0][t] - sources[2][t]);
  }
  const SourcePlane plane = source_plane({inputs[0], inputs[1]}, {sources[0], sources[1]});
  EXPECT_THAT(plane.to_mixed, testing::Pointwise(testing::DoubleNear(0.02), {0.6, 0.8, 1.0, 0.0}));
  const auto [a, b, c, d] = plane.to_whitened;
  EXPECT_THAT((std::array{a * a + b * b, a * c + b * d, c * c + d * d}),
              testing::Pointwise(testing::DoubleNear(0.02), {1.0, 0.0, 1.0}));
}

std::vector<float> matched(const std::vector<float>& reference, std::vector<float> sound) {
  LevelMatcher(1, 8000).process(interleaved(reference, 1), interleaved(sound, 1), interleaved(sound, 1));
  return sound;
}

double level_of(const std::vector<float>& sound) {
  return std::sqrt(std::inner_product(sound.begin(), sound.end(), sound.begin(), 0.0) /
                   static_cast<double>(sound.size()));
}

TEST(LevelMatcher, MatchesAQuietInputAndCapsALoudOne) {
  EXPECT_NEAR(level_of(matched(flat_noise(40'000, 0.01, 1), flat_noise(40'000, 1, 2, 30))), 0.01, 0.001);
  EXPECT_NEAR(level_of(matched(flat_noise(40'000, 500, 1, 1e4), flat_noise(40'000, 1e-6, 2))), 0.2, 0.01);
}

TEST(LevelMatcher, NeverLetsABurstOrABadSampleThrough) {
  std::vector<float> sound = flat_noise(40'000, 1, 2);
  std::fill_n(sound.begin(), 20'000, 0);
  sound[30'000] = 1e30;
  sound[30'001] = kAbsent;
  const auto within = [](float peak) { return testing::Each(testing::FloatNear(0, peak)); };
  EXPECT_THAT(matched(flat_noise(40'000, 0.01, 1), sound), within(0.02));
  EXPECT_THAT(matched(flat_noise(40'000, 100, 1), sound), within(0.9));
}

TEST(StirredScene, EachStirGivesAMixtureThatTheOldSolutionDoesNotUndo) {
  StirredScene stirred(8000);
  StirredScene behind(8000);
  std::vector<float> sources(4 * 8000);
  std::vector<float> mixture(sources.size());
  std::vector<float> old_mixture(sources.size());
  for (int stir = 0; stir < 5; ++stir, behind.stir()) {
    stirred.stir();
    ASSERT_TRUE(stirred.render(planar(sources, 4), planar(mixture, 4)));
    ASSERT_TRUE(behind.render(planar(sources, 4), planar(old_mixture, 4)));
    SeparationScore likeness(4);
    likeness.add(planar(old_mixture, 4), planar(mixture, 4));
    EXPECT_LT(std::ranges::min(likeness.paired(), {}, &SourceMatch::db).db, 5);
    EXPECT_NEAR(level_of(mixture) / level_of(old_mixture), 1, 0.2);
  }
}

TEST(StirredScene, BendsEachSensorByItsOwnRisingCurve) {
  StirredScene bent(8000);
  bent.bend(0.7);
  std::vector<float> sources(4 * 4000);
  std::vector<float> linear(sources.size());
  std::vector<float> heard(sources.size());
  StirredScene(8000).render(planar(sources, 4), planar(linear, 4));
  bent.render(planar(sources, 4), planar(heard, 4));
  for (std::size_t k = 0; k < heard.size(); ++k) {
    const auto reading = [k](double value) { return StirredScene::reading(k / 4000, 0.7, value); };
    ASSERT_NEAR(heard[k], reading(linear[k]), 1e-6);
    ASSERT_GT(reading(linear[k] + 1e-4), reading(linear[k]));
  }
  SeparationScore straightness(4);
  straightness.add(planar(linear, 4), planar(heard, 4));
  EXPECT_LT(std::ranges::max(straightness.best(), {}, &SourceMatch::db).db, 20);
}

TEST(StirredScene, GlitchesOneSensorForATenthOfASecond) {
  StirredScene faulty(8000);
  faulty.glitch();
  faulty.glitch();
  std::vector<float> sources(4 * 1000);
  std::vector<float> sound(sources.size());
  std::vector<float> heard(sources.size());
  StirredScene(8000).render(planar(sources, 4), planar(sound, 4));
  faulty.render(planar(sources, 4), planar(heard, 4));
  for (std::size_t k = 0; k < heard.size(); ++k) ASSERT_EQ(heard[k] != sound[k], k >= 1000 && k < 1800) << k;
}

TEST(SurpriseMeter, AveragesOneNatAndBlamesTheChannelThatChanged) {
  constexpr std::size_t kStretch = 2000;
  SurpriseMeter meter(3, 8192);
  EXPECT_FALSE(meter.read());
  auto next = [&, seed = 0U](float gain_of_second) mutable {
    std::mt19937 random(++seed);
    std::normal_distribution<float> normal;
    std::vector<float> samples(3 * kStretch);
    for (std::size_t k = 0; k < samples.size(); ++k)
      samples[k] = normal(random) * (k % 3 == 1 ? gain_of_second : 1);
    meter.add(interleaved(samples, 3));
    return meter.read().value();
  };
  for (int stretch = 0; stretch < 6; ++stretch) next(1);
  // -log p is exponential with mean 1 when p is uniform.
  EXPECT_NEAR(next(1).nats, 1, 0.2);
  const std::vector<float> gap(3 * kStretch, std::numeric_limits<float>::quiet_NaN());
  meter.add(interleaved(gap, 3));
  EXPECT_FALSE(meter.read());
  EXPECT_THAT(next(10), testing::FieldsAre(testing::Gt(4), 1));
  for (int stretch = 0; stretch < 6; ++stretch) next(10);
  EXPECT_NEAR(next(10).nats, 1, 0.2);
}

TEST(MatchCurve, FitsTheGainAndOffsetAndGivesWhatIsLeft) {
  const SensorCurve learned{.knots = 3, .readings = {-1, 0, 4}, .values = {3, 5, 7}};
  const std::vector<double> values = {-1, 0, 1};
  const CurveMatch right = match_curve(learned, values, std::vector<double>{-1, 0, 4});
  EXPECT_THAT(right.values, testing::Pointwise(testing::DoubleNear(1e-6), values));
  EXPECT_NEAR(right.error, 0, 1e-3);
  // These straighten to 3, 6 and 7, whose squared correlation with the values is 12/13.
  EXPECT_NEAR(match_curve(learned, values, std::vector<double>{-1, 2, 4}).error, std::sqrt(1.0 / 13), 1e-6);
  EXPECT_EQ(match_curve({}, values, values).error, 1);
}

}  // namespace
}  // namespace gaussline
