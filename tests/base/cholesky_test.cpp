// The matrix rho^|i - j| has a Cholesky factor and an inverse in closed form.
#include "base/cholesky.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "support/allocations.hpp"

namespace gaussline::test {
namespace {

constexpr double kNeighbourCorrelation = 0.9;

/// In a corner of a larger matrix. What should not be read is NaN.
Matrix<double> markov_correlations(std::size_t size) {
  Matrix<double> a(size + 3, size + 3);
  a.fill([&](std::size_t i, std::size_t j) {
    return j <= i && i < size ? std::pow(kNeighbourCorrelation, i - j)
                              : std::numeric_limits<double>::quiet_NaN();
  });
  return a;
}

TEST(Cholesky, MatchesTheClosedFormWithoutAllocating) {
  const double innovation = 1 - kNeighbourCorrelation * kNeighbourCorrelation;
  for (const std::size_t size : {2, 15, 16, 17, 33, 530}) {
    Matrix<double> a = markov_correlations(size);
    std::vector<double> b(size);
    b[0] = innovation;
    bool positive = false;
    const auto solve = [&] {
      positive = factor_positive(a, size);
      solve_factored(a, b);
    };
    EXPECT_EQ(allocations_in(solve).calls, 0U);
    ASSERT_TRUE(positive) << size;
    std::vector<double> solution{1, -kNeighbourCorrelation};
    solution.resize(size);
    for (std::size_t i = 0; i < size; ++i) {
      ASSERT_NEAR(b[i], solution[i], 1e-12) << size;
      for (std::size_t j = 0; j <= i; ++j) {
        ASSERT_NEAR(a[i][j], std::pow(kNeighbourCorrelation, i - j) * std::sqrt(j > 0 ? innovation : 1),
                    1e-12)
            << size;
      }
    }
  }
}

TEST(Cholesky, RefusesWhatIsNotPositiveDefinite) {
  for (const double last : {0.8, std::numeric_limits<double>::quiet_NaN()}) {
    Matrix<double> a = markov_correlations(40);
    a[39][39] = last;  // The others explain 0.81.
    EXPECT_FALSE(factor_positive(a, 40));
  }
}

}  // namespace
}  // namespace gaussline::test
