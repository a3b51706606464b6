// That outputs keep their sources, and that the status says no more than is so.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

class Trust : public testing::TestWithParam<int> {
 protected:
  Random random_{static_cast<std::uint64_t>(GetParam())};
  Signal s_ = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, 32768, random_);
  Signal x_ = mix({{1, 0.5, 0.2}, {0.3, 1, -0.4}, {-0.2, 0.6, 1}}, s_);
  /// No source is heard where any was before.
  Signal elsewhere_ = mix({{1, -1, 0.9}, {-0.8, 0.1, 1}, {0.9, 1, 0.3}}, s_);
  Separator separator_{{.channels = 3}};
};

TEST_P(Trust, GivesNoFigureBeforeItHasMeasuredOne) {
  through(separator_, x_.slice(0, 512));
  EXPECT_TRUE(std::isnan(separator_.status().dependence));
  EXPECT_FALSE(separator_.status().separated);
  through(separator_, x_.slice(512, 30000));
  EXPECT_LT(separator_.status().dependence, 0.1);
}

TEST_P(Trust, AFrozenMatrixIsJudgedOnTheFramesNowPassing) {
  through(separator_, x_);
  separator_.freeze();
  through(separator_, x_);
  EXPECT_TRUE(separator_.status().separated);
  for (int pass = 0; pass < 4; ++pass) through(separator_, elsewhere_);  // under three seconds
  EXPECT_FALSE(separator_.status().separated);
}

TEST_P(Trust, AStoredVerdictIsNotGivenForAnotherRecording) {
  through(separator_, x_);
  Separator loaded = Separator::load(separator_.save());
  loaded.freeze();
  through(loaded, elsewhere_.slice(0, 100));
  EXPECT_FALSE(loaded.status().separated);
  EXPECT_TRUE(std::isnan(loaded.status().dependence));
}

TEST_P(Trust, RemovesNothingOnceItsSourceIsLostUntilItIsChosenAfresh) {
  const std::array unwanted{best_output(through(separator_, x_), s_, 1, 30000, 1024)};
  separator_.remove(unwanted);
  const Signal cleaned = through(separator_, elsewhere_);
  EXPECT_TRUE(separator_.status().outputs[unwanted[0]].lost);
  EXPECT_TRUE(cleaned.slice(16384, 16384).samples == elsewhere_.slice(16384, 16384).samples);
  separator_.remove({});
  separator_.remove(unwanted);
  EXPECT_FALSE(separator_.status().outputs[unwanted[0]].lost);
  EXPECT_FALSE(through(separator_, elsewhere_).samples == elsewhere_.samples);
}

TEST_P(Trust, DoesNotClaimGaussianNoiseHoweverOftenItComesRound) {
  const Signal noise = mix(random_mixing(8, random_), sources(std::vector(8, Shape::kNormal), 4096, random_));
  Separator separator({.channels = 8, .rate_hz = 160});
  for (int pass = 0; pass < 10; ++pass) through(separator, noise);
  EXPECT_EQ(std::ranges::count_if(separator.status().outputs, &OutputStatus::separated), 0);
}

TEST_P(Trust, DoesNotClaimOneChannel) {
  Separator separator({.channels = 1});
  through(separator, mix({{1, 0.5, 0.2}}, s_));
  EXPECT_FALSE(separator.status().separated);
}

TEST_P(Trust, ClaimsTwoLevelSourcesInALittleNoise) {
  for (float& sample : s_.samples)
    sample = static_cast<float>((random_.uniform() < 0.5 ? -1 : 1) + 0.003 * random_.normal());
  through(separator_, mix(random_mixing(3, random_), s_));
  EXPECT_TRUE(separator_.status().separated);
}

TEST_P(Trust, ClaimsAPostNonlinearMixtureWithSamplesMissing) {
  for (float& sample : x_.samples) sample = std::tanh(sample / 2);
  for (std::size_t t = 0; t < x_.frames; t += 200) x_[t % 3][t] = std::numeric_limits<float>::quiet_NaN();
  Separator separator({.channels = 3, .model = Model::kPostNonlinear});
  for (int pass = 0; pass < 8; ++pass) through(separator, x_);
  EXPECT_EQ(separator.status().rank, 3U);
  EXPECT_TRUE(separator.status().separated);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Trust, testing::Values(1, 2, 3));

}  // namespace
}  // namespace gaussline::test
