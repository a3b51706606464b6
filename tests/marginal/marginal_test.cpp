#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "gaussline/gaussianizer.hpp"
#include "marginal/normal.hpp"
#include "marginal/score_estimator.hpp"
#include "support/signals.hpp"

namespace gaussline::test {
namespace {

Marginal learned(Shape shape, Estimator estimator = Estimator::kRobust) {
  Random random(1);
  Gaussianizer gaussianizer({.window_frames = 65536, .estimator = estimator});
  through(gaussianizer, sources({shape}, 131072, random));
  return gaussianizer.marginal(0);
}

TEST(Marginal, MatchesTheLaplaceDistribution) {
  const Marginal marginal = learned(Shape::kLaplace);
  for (const double x : {-2.0, -1.0, -0.4, 0.4, 1.0, 2.0}) {
    const double tail = std::exp(-std::numbers::sqrt2 * std::abs(x)) / 2;
    const double cdf = x < 0 ? tail : 1 - tail;
    EXPECT_NEAR(marginal.cdf(x), cdf, 0.005);
    EXPECT_NEAR(marginal.quantile(cdf), x, 0.05);
    EXPECT_NEAR(marginal.pdf(x) / (std::numbers::sqrt2 * tail), 1, 0.08);
  }
}

TEST(Marginal, ItsFunctionsAgreeWithOneAnother) {
  for (const Estimator estimator : {Estimator::kRobust, Estimator::kPaper}) {
    const Marginal marginal = learned(Shape::kBimodal, estimator);
    constexpr double kStep = 1e-6;
    for (int i = -20; i <= 20; ++i) {
      const double x = 0.0917 * i + 0.001;
      EXPECT_NEAR(marginal.pdf(x), (marginal.cdf(x + kStep) - marginal.cdf(x - kStep)) / (2 * kStep), 1e-6);
      EXPECT_NEAR(marginal.score(x),
                  (marginal.log_density(x - kStep) - marginal.log_density(x + kStep)) / (2 * kStep), 1e-4);
      EXPECT_NEAR(marginal.inverse(marginal.forward(x)), x, 1e-5);
    }
  }
}

TEST(Marginal, RisesEverywhereAndIntegratesToOne) {
  for (const Shape shape : {Shape::kUniform, Shape::kCauchy, Shape::kExponential}) {
    const Marginal marginal = learned(shape);
    constexpr double kStep = 5e-4;
    double integral = 0;
    for (int i = -50000; i < 50000; ++i) {
      const double x = std::sinh(i * kStep);
      ASSERT_GT(marginal.forward(std::sinh((i + 1) * kStep)), marginal.forward(x));
      integral += marginal.pdf(x) * std::cosh(i * kStep) * kStep;
    }
    EXPECT_NEAR(integral, 1, 1e-3);
  }
}

TEST(Marginal, ItsLogDensityStaysFiniteWhereTheDensityUnderflows) {
  const Marginal marginal = learned(Shape::kNormal);
  EXPECT_EQ(marginal.pdf(1e200), 0);
  EXPECT_TRUE(std::isfinite(marginal.log_density(1e200)));
  EXPECT_LT(marginal.log_density(1e200), marginal.log_density(1e100));
}

TEST(NormalQuantile, MatchesPublishedValues) {
  EXPECT_NEAR(normal_quantile(0.975), 1.959963984540054, 1e-12);
  EXPECT_NEAR(normal_quantile(1e-10), -6.361340902404056, 1e-10);
  EXPECT_EQ(normal_quantile(0.5), 0);
  EXPECT_TRUE(std::isnan(normal_quantile(1.5)));
}

TEST(ScoreEstimator, FindsTheFisherInformation) {
  // A smoothed estimate cannot quite reach the Laplacian's 2, which lies in its cusp.
  for (const auto& [shape, least, most] :
       {std::tuple{Shape::kNormal, 0.98, 1.04}, {Shape::kLaplace, 1.65, 2.05}}) {
    Random random(2);
    const Signal x = sources({shape}, 65536 + kPadding, random);
    ScoreEstimator estimator;
    std::array<float, 256> psi{};
    for (std::size_t t = 0; t < 65536; t += psi.size())
      estimator.score(&x[0][t], 1, psi.data(), psi.size(), 1);
    EXPECT_GT(estimator.information(), least);
    EXPECT_LT(estimator.information(), most);
  }
}

}  // namespace
}  // namespace gaussline::test
