// Mixtures behind bent sensors, whose true sources and curves are known.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gaussline/separator.hpp"
#include "separation/curves/radix_sort.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

constexpr std::array<float (*)(float), 3> kBends{[](float v) { return std::tanh(1.2F * v); },
                                                 [](float v) { return v + 0.5F * v * v * v; },
                                                 [](float v) { return std::exp(0.8F * v); }};

Signal heard_by_three(const Signal& s) {
  return mix({{0.7, 0.5, -0.5}, {0.4, -0.8, 0.45}, {-0.35, 0.5, 0.8}}, s);
}

Signal bent(Signal x) {
  for (std::size_t c = 0; c < x.channels; ++c) std::ranges::transform(x[c], x[c].begin(), kBends.at(c));
  return x;
}

class PostNonlinear : public testing::Test {
 protected:
  Random random_{1};
  Signal s_ = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, 65536, random_);
  Signal linear_ = heard_by_three(s_);
  Separator separator_{{.channels = 3, .model = Model::kPostNonlinear}};
};

TEST_F(PostNonlinear, SeparatesWhereTheLinearModelCannotAndLearnsTheCurves) {
  const Signal x = bent(linear_);
  Separator plain({.channels = 3});
  EXPECT_LT(separation_db(through(plain, x), s_), 10);
  const Signal y = through(separator_, x);
  EXPECT_GT(separation_db(y, s_), 27);
  EXPECT_TRUE(separator_.status().separated);
  for (std::size_t c = 0; c < 3; ++c) {
    Signal straightened = x;
    for (float& sample : straightened[c]) sample = separator_.curve(c).straighten(sample);
    EXPECT_GT(correlation(straightened[c], linear_[c]), 0.999);
    EXPECT_NEAR(covariance(y[c].last(16384), y[c].last(16384)), 1, 0.1);
  }
}

TEST_F(PostNonlinear, SeparatesRealTalkers) {
  const Signal s = talkers(3, 104000);
  Separator separator({.channels = 3, .rate_hz = 8000, .model = Model::kPostNonlinear});
  EXPECT_GT(separation_db(through(separator, bent(heard_by_three(s))), s), 20);
}

TEST_F(PostNonlinear, DoesLittleHarmToALinearMixture) {
  EXPECT_GT(separation_db(through(separator_, linear_), s_), 30);
}

TEST_F(PostNonlinear, LosesOnlyTheClippedFramesToAHardClipper) {
  constexpr float kRail = 2;
  Signal x = bent(linear_);
  std::ranges::transform(linear_[0], x[0].begin(), [=](float v) { return std::clamp(v, -kRail, kRail); });
  Signal y = through(separator_, x);
  EXPECT_GT(separator_.curve(0).clipped_above, 0);
  for (std::size_t t = 0; t < x.frames; ++t) {
    for (std::size_t c = 0; c < 3 && std::abs(x[0][t]) == kRail; ++c) y[c][t] = s_[c][t] = 0;
  }
  EXPECT_GT(separation_db(y, s_), 23);
}

TEST_F(PostNonlinear, KeepsItsOutputsThroughALongQuietSpell) {
  const Signal before = through(separator_, bent(linear_));
  Signal hiss = sources(std::vector(3, Shape::kNormal), 49152, random_);
  for (float& sample : hiss.samples) sample *= 0.01F;
  through(separator_, bent(hiss));
  const Signal after = through(separator_, bent(linear_.slice(49152, 16384)));
  for (std::size_t i = 0; i < 3; ++i) EXPECT_GT(correlation(after[i], before[i].last(16384)), 0.98);
}

TEST_F(PostNonlinear, RecoversFromOtherUnitsAndALoudBurst) {
  Signal faulty = bent(linear_.slice(0, 16384));
  for (float& sample : faulty[0].first(4096)) sample *= 1e-9F;
  for (float& sample : faulty[1].subspan(10000, 2000)) sample *= 1e7F;
  through(separator_, faulty);
  through(separator_, bent(linear_));
  EXPECT_GT(separation_db(through(separator_, bent(linear_)), s_), 20);
}

TEST_F(PostNonlinear, ResumesBitForBitWhileKnotsAreBeingPlaced) {
  // Six channels' knots take the two hops after frame 4096.
  const Signal x = sources(std::vector(6, Shape::kLaplace), 5600, random_);
  Separator whole({.channels = 6, .model = Model::kPostNonlinear});
  Separator cut(whole.config());
  Signal y = x;
  for (std::size_t t = 0; t < y.frames; t += 100) {
    if (t >= 4000) cut = Separator::load(cut.save());
    cut.process(y.view().slice(t, 100), y.view().slice(t, 100));
  }
  EXPECT_TRUE(y.samples == through(whole, x).samples);
}

TEST_F(PostNonlinear, RadixSortAgreesWithTheStandardOne) {
  std::vector<float> values(s_[0].begin(), s_[0].begin() + 3000);
  values.insert(values.end(), {0, 1, 1, -1, -1, 1e-42F, -1e-42F, 3e38F, -3e38F});
  std::vector<float> expected = values;
  std::ranges::sort(expected);
  radix_sort(values, s_[1]);
  EXPECT_EQ(values, expected);
}

TEST_F(PostNonlinear, RefusesWhatItCannotDo) {
  EXPECT_THROW(Separator({.channels = 17, .model = Model::kPostNonlinear}), std::invalid_argument);
  EXPECT_THROW(Separator({.channels = 3, .model = Model::kPostNonlinear, .components = 2}),
               std::invalid_argument);
  EXPECT_THROW(std::ignore = separator_.curve(3), std::invalid_argument);
  EXPECT_THROW(std::ignore = Separator({}).curve(0), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
