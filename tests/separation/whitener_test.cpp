#include "gaussline/whitener.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/symmetric_eigen.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

double distance_from_identity(const Signal& y) {
  double worst = 0;
  for (std::size_t i = 0; i < y.channels; ++i) {
    worst = std::max(worst, std::abs(mean(y[i])));
    for (std::size_t j = 0; j <= i; ++j)
      worst = std::max(worst, std::abs(covariance(y[i], y[j]) - (i == j ? 1 : 0)));
  }
  return worst;
}

Signal correlated(std::size_t channels, std::size_t frames, double condition) {
  Random random(channels);
  const Table mixing = random_mixing(channels, random, condition);
  return mix(mixing, sources(std::vector(channels, Shape::kUniform), frames, random));
}

class BothForms : public testing::TestWithParam<WhiteningForm> {};

TEST_P(BothForms, WhitensAnIllConditionedMixtureInMixedUnits) {
  Signal x = correlated(6, 49152, 1000);
  for (float& sample : x[0]) sample *= 1e-13F;
  for (float& sample : x[1]) sample = 1e6F * sample + 1e7F;
  Whitener whitener({.channels = 6, .form = GetParam()});
  EXPECT_LT(distance_from_identity(through(whitener, x).slice(16384, 32768)), 0.03);
  EXPECT_EQ(whitener.status().rank, 6U);
}

TEST_P(BothForms, WhitensTheWindowExactlyOnceFrozen) {
  const Signal x = correlated(4, 1000, 30);
  Whitener whitener({.channels = 4, .form = GetParam()});
  through(whitener, x);
  whitener.freeze();
  const Signal y = through(whitener, x);
  EXPECT_LT(distance_from_identity(y), 1e-4);
  double by_matrix = 0;
  for (std::size_t c = 0; c < 4; ++c) by_matrix += whitener.matrix()[4 + c] * (x[c][7] - whitener.mean()[c]);
  EXPECT_NEAR(y[1][7], by_matrix, 1e-4);
}

TEST_P(BothForms, KeepsItsOutputsSteadyFromHopToHop) {
  const Signal x = correlated(5, 65536, 100);
  Whitener whitener({.channels = 5, .form = GetParam()});
  const Signal y = through(whitener, x).slice(16384, 49152);
  whitener.freeze();
  const Signal fixed = through(whitener, x).slice(16384, 49152);
  for (std::size_t c = 0; c < 5; ++c) EXPECT_GT(correlation(y[c], fixed[c]), 0.99) << c;
}

TEST_P(BothForms, DropsADuplicatedChannelAndADeadOne) {
  Signal x = correlated(4, 8192, 10);
  std::ranges::copy(x[0], x[2].begin());
  std::ranges::fill(x[3], 7.0F);
  Whitener whitener({.channels = 4, .form = GetParam()});
  const Signal y = through(whitener, x).slice(4096, 4096);
  EXPECT_EQ(whitener.status().rank, 2U);
  double power = 0;
  for (std::size_t c = 0; c < 4; ++c) power += covariance(y[c], y[c]);
  EXPECT_NEAR(power, 2, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Whitener, BothForms,
                         testing::Values(WhiteningForm::kSymmetric, WhiteningForm::kPrincipal),
                         [](const auto& form) { return form.index == 0 ? "Symmetric" : "Principal"; });

TEST(Whitener, TheTwoFormsMatchTheirClosedFormsOnTwoChannels) {
  Random random(1);
  const Signal x = mix({{1, 0}, {0.6, 0.8}}, sources({Shape::kUniform, Shape::kUniform}, 16384, random));
  const double strong = 1 / std::sqrt(1.6);
  const double weak = 1 / std::sqrt(0.4);
  Whitener symmetric({.channels = 2});
  through(symmetric, x);
  EXPECT_NEAR(symmetric.matrix()[0], (strong + weak) / 2, 0.02);
  EXPECT_NEAR(symmetric.matrix()[1], (strong - weak) / 2, 0.02);
  Whitener principal({.channels = 2, .form = WhiteningForm::kPrincipal});
  through(principal, x);
  const std::vector<double> matrix = principal.matrix();
  EXPECT_NEAR(matrix[0] * matrix[1], strong * strong / 2, 0.02);
  EXPECT_NEAR(matrix[2] * matrix[3], -weak * weak / 2, 0.04);
}

TEST(Whitener, ForgetsABurstCompletelyOnceItLeavesTheWindow) {
  Signal x = correlated(3, 12288, 10);
  Whitener clean({.channels = 3, .window_frames = 4096});
  through(clean, x);
  for (float& sample : x[0].subspan(2048, 256)) sample *= 1e12F;
  Whitener disturbed({.channels = 3, .window_frames = 4096});
  through(disturbed, x);
  for (std::size_t i = 0; i < 9; ++i) EXPECT_NEAR(disturbed.matrix()[i], clean.matrix()[i], 1e-5);
}

TEST(Whitener, DoesNotBlowUpOnsets) {
  Random random(2);
  Signal s = talkers(3, 104000);
  for (float& sample : s[0].subspan(30000, 30000)) sample *= 1e-3F;
  Whitener whitener({.channels = 3});
  const Signal y = through(whitener, mix(random_mixing(3, random), s));
  for (std::size_t c = 0; c < 3; ++c) EXPECT_NEAR(std::sqrt(covariance(y[c], y[c])), 1, 0.4);
}

TEST(Whitener, LeavesHeavyTailsAsTheyAre) {
  Random random(3);
  Signal x = sources({Shape::kLaplace}, 40000, random);
  x[0][30000] = 25;
  Whitener whitener({});
  EXPECT_NEAR(through(whitener, x)[0][30000], 25, 1);
}

TEST(SymmetricEigen, RebuildsItsMatrix) {
  for (const std::size_t size : {1, 2, 5, 60}) {
    Random random(size);
    Matrix<double> matrix(size, size);
    matrix.fill([&](std::size_t i, std::size_t j) { return j <= i ? random.normal() : 0; });
    SymmetricEigen eigen(size);
    ASSERT_TRUE(eigen.compute(matrix));
    EXPECT_TRUE(std::is_sorted(eigen.values().rbegin(), eigen.values().rend()));
    for (std::size_t i = 0; i < size * size; ++i) {
      const std::size_t row = std::max(i / size, i % size);
      const std::size_t column = std::min(i / size, i % size);
      double sum = 0;
      for (std::size_t k = 0; k < size; ++k) {
        sum += eigen.values()[k] * eigen.vectors()[k][row] * eigen.vectors()[k][column];
      }
      ASSERT_NEAR(sum, matrix[row][column], 1e-11);
    }
  }
}

}  // namespace
}  // namespace gaussline::test
