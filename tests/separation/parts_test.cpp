// The separator's smaller parts, each against a closed form.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "ica/predictor.hpp"
#include "separation/learning/evidence.hpp"
#include "separation/learning/search_schedule.hpp"
#include "separation/path/burst_limiter.hpp"
#include "separation/status/lap_counter.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

Matrix<float> hop_of(const Signal& signal, std::size_t first) {
  Matrix<float> hop(signal.channels, kHopFrames);
  hop.fill([&](std::size_t c, std::size_t t) { return signal[c][first + t]; });
  return hop;
}

Predictor predictor_of(const Signal& y) {
  Predictor predictor(false);
  Matrix<float> work(Predictor::kWorkRows, kHopFrames);
  for (std::size_t first = 0; first < y.frames; first += kHopFrames)
    predictor.measure(hop_of(y, first), work);
  predictor.fit(1e-4F);
  return predictor;
}

TEST(Predictor, RecoversWhatDroveAnAutoregression) {
  Random random(1);
  const Signal drive = sources({Shape::kLaplace}, 16 * kHopFrames, random);
  Signal y = drive;
  colour(y[0], 0.9);
  const Predictor predictor = predictor_of(y);
  ASSERT_TRUE(predictor.coloured());
  Matrix<float> error(1, kHopFrames);
  Matrix<float> work(Predictor::kWorkRows, kHopFrames);
  predictor.whiten(hop_of(y, kHopFrames), error, work);
  const std::size_t first = predictor.history();
  EXPECT_GT(
      correlation(error.row(0).subspan(first), drive[0].subspan(kHopFrames + first, kHopFrames - first)),
      0.95);
}

TEST(Predictor, LeavesWhiteNoiseAlone) {
  Random random(2);
  const Predictor predictor = predictor_of(sources({Shape::kUniform}, 16 * kHopFrames, random));
  EXPECT_FALSE(predictor.coloured());
  EXPECT_EQ(predictor.history(), 0U);
}

TEST(Significance, IsOneByChanceWhateverTheShape) {
  Random random(3);
  for (const Shape shape : {Shape::kNormal, Shape::kLaplace, Shape::kCauchy}) {
    double total = 0;
    for (int run = 0; run < 4000; ++run) {
      float sum = 0;
      float squares = 0;
      for (int hop = 0; hop < 16; ++hop) {
        const auto x = static_cast<float>(draw(shape, random));
        sum += x;
        squares += x * x;
      }
      total += significance(sum, squares, 1);
    }
    EXPECT_NEAR(total / 4000, 1, 0.1);
  }
}

TEST(Significance, IsAtMostTheNumberOfIndependentLooks) {
  EXPECT_FLOAT_EQ(significance(12 * 5, 12 * 25, 3), 4);
  EXPECT_EQ(significance(0, 0, 1), 0);
}

TEST(SearchSchedule, SearchesEverLongerStretchesAndThenEverMoreRarely) {
  const Plan plan(resolve({.channels = 4}));
  SearchSchedule schedule(plan);
  std::vector<std::uint64_t> times;
  std::size_t last_hops = 0;
  for (std::uint64_t now = 1; now < 2000; ++now) {
    const std::size_t hops = schedule.due(now);
    if (hops == 0) continue;
    EXPECT_GE(hops, last_hops);
    last_hops = hops;
    times.push_back(now);
    schedule.record(now, hops, true);
  }
  EXPECT_EQ(last_hops, plan.longest_search_hops);
  EXPECT_FALSE(schedule.in_round());
  ASSERT_GT(times.size(), 3U);
  EXPECT_EQ(times.end()[-1] - times.end()[-2], 2 * (times.end()[-2] - times.end()[-3]));
  schedule.start_round(2000);
  EXPECT_EQ(schedule.due(2003), 3U);
}

TEST(LapCounter, CountsARecordingThatGoesRoundOnlyOnce) {
  Random random(4);
  const Signal x = sources({Shape::kNormal, Shape::kNormal}, 20 * kHopFrames, random);
  LapCounter laps;
  for (int lap = 0; lap < 5; ++lap) {
    for (std::size_t first = 0; first < x.frames; first += kHopFrames) laps.add(hop_of(x, first), kHopFrames);
  }
  EXPECT_EQ(laps.distinct_frames(), x.frames);
}

TEST(LapCounter, DoesNotTakeClippingForLaps) {
  Random random(5);
  Signal x = sources({Shape::kLaplace, Shape::kLaplace}, 100 * kHopFrames, random);
  for (float& sample : x.samples) sample = std::clamp(sample, -1.0F, 1.0F);
  LapCounter laps;
  for (std::size_t first = 0; first < x.frames; first += kHopFrames) laps.add(hop_of(x, first), kHopFrames);
  EXPECT_EQ(laps.distinct_frames(), x.frames);
}

TEST(BurstLimiter, CutsOnlyWhatIsFarLargerThanTheInput) {
  Matrix<float> x(2, 3);
  x.fill([](std::size_t c, std::size_t /*t*/) { return c == 0 ? 3 : 4; });
  std::vector<float> y{5, -1000, -8};
  BurstLimiter limiter;
  limiter.apply(x, std::vector<double>(2), planar(y.data(), 3, 1));
  EXPECT_EQ(y[0], 5);
  EXPECT_GE(y[1], -10);
  EXPECT_LT(y[1], -5);
  EXPECT_EQ(y[2], -8);
}

}  // namespace
}  // namespace gaussline::test
