// Every instruction set that this processor has, against slow double-precision references.
#include "kernels/kernels.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "density/cell_map.hpp"
#include "gaussline/gaussline.hpp"
#include "marginal/normal.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

class EveryTarget : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  template <class T>
  Matrix<T> noise(std::size_t rows, std::size_t columns) {
    Matrix<T> matrix(rows, columns);
    matrix.fill([&](auto, auto) { return random_.normal(); });
    return matrix;
  }

  template <class T>
  void expect_products(const Products<T>& products, double tolerance) {
    for (const std::size_t size : {1, 2, 3, 7, 17, 40}) {
      const std::size_t depth = 2 * size + 1;
      const Matrix<T> a = noise<T>(size, depth);
      const Matrix<T> b = noise<T>(size + 2, depth);
      Matrix<T> transposed(depth, size + 2);
      transposed.fill([&](auto k, auto j) { return b[j][k]; });
      Matrix<T> multiplied(size, size + 2);
      Matrix<T> dotted(size, size + 2);
      dotted.fill([](auto, auto) { return 1; });
      products.multiply(multiplied, a, transposed, size, depth, size + 2);
      products.add_dots(dotted, a, b, size, depth, size + 2, false);
      for (std::size_t i = 0; i < size * (size + 2); ++i) {
        const std::size_t row = i % size;
        const std::size_t column = i / size;
        const double exact = std::inner_product(a[row], a[row] + depth, b[column], 0.0);
        ASSERT_NEAR(multiplied[row][column], exact, tolerance);
        ASSERT_NEAR(dotted[row][column], exact + 1, tolerance);
      }
    }
  }

  Random random_{1};
};

TEST_P(EveryTarget, TransposesAndTouchesNothingElse) {
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>{4, 4}, {5, 19}, {66, 7}}) {
    const Matrix<float> from = noise<float>(rows, columns);
    Matrix<float> to(columns + 1, rows + 1);
    kernels().transpose(from, to, rows, columns);
    for (std::size_t j = 0; j <= columns; ++j) {
      for (std::size_t i = 0; i <= rows; ++i) ASSERT_EQ(to[j][i], i < rows && j < columns ? from[i][j] : 0);
    }
  }
}

TEST_P(EveryTarget, ReadsACellMap) {
  CellMap map{.centre = 3, .inverse_scale = 2, .lowest = joint::cell_at(-5), .highest = joint::cell_at(300)};
  joint::Edges heights = joint::warped_edge_places();
  joint::set_cells(map, heights, 0.5, 0.25);
  Matrix<float> rows(3, 1000);
  rows.fill([&](auto, auto) { return 3 + std::sinh(7.2 * random_.uniform() - 2) / 2; });
  kernels().map_cells(map, rows[0], 1000, rows[1], rows[2]);
  for (std::size_t t = 0; t < 1000; ++t) {
    const double z = 2 * (rows[0][t] - 3.0);
    ASSERT_NEAR(rows[1][t], std::asinh(z), 2e-4);
    ASSERT_NEAR(rows[2][t], std::log(2 / std::hypot(1, z)), 0.02);
    ASSERT_NEAR(joint::invert(map, rows[1][t]), rows[0][t], 1e-5 * (1 + std::abs(z)));
  }
  std::ranges::copy(std::array{-47.0F, -57.0F, std::numeric_limits<float>::infinity()}, rows[0]);
  EXPECT_FALSE(kernels().map_cells(map, rows[0], 3, rows[1], rows[2]));
  EXPECT_NEAR(rows[1][0] - rows[1][1], 10, 1e-4);
  EXPECT_TRUE(rows[1][2] == 0 && std::isnan(rows[2][2]));
}

TEST_P(EveryTarget, WorksInLogsAndTails) {
  Matrix<float> rows(4, 500);
  rows.fill([&](auto, auto) { return 24 * random_.uniform() - 12; });
  const Matrix<float> given = rows;
  kernels().add_in_logs(rows[0], rows[1], 500);
  kernels().decays(rows[0], 12, rows[2], 500);
  kernels().upper_tails(rows[0], rows[3], 500);
  for (std::size_t t = 0; t < 500; ++t) {
    const double x = given[0][t];
    ASSERT_NEAR(rows[1][t], std::log(std::exp(x) + std::exp(double{given[1][t]})), 2e-5);
    ASSERT_NEAR(rows[2][t] / std::exp(x - 12), 1, 5e-6);
    ASSERT_NEAR(rows[3][t] / normal_cdf(-x), 1, 3e-5);
  }
}

TEST_P(EveryTarget, MultipliesMatrices) {
  expect_products(kernels().floats, 3e-5);
  expect_products(kernels().doubles, 1e-12);
}

TEST_P(EveryTarget, MapsAsTheDoublePrecisionMarginalDoes) {
  Gaussianizer gaussianizer({});
  through(gaussianizer, sources({Shape::kLognormal}, 8192, random_));
  gaussianizer.freeze();
  Signal x = sources({Shape::kCauchy}, 1001, random_);
  x[0][5] = 3e12F;
  const Signal y = through(gaussianizer, x);
  for (std::size_t t = 0; t < x.frames; ++t)
    ASSERT_NEAR(y[0][t], gaussianizer.marginal(0).forward(x[0][t]), 3e-4);
}

TEST_P(EveryTarget, SmoothsAsTheParzenSumDoes) {
  BinValues counts{};
  for (float& count : counts) count = static_cast<float>(1 + random_.next() % 50);
  const auto parzen = [&](int bin, double size, double own) {
    double sum = -own;
    double mass = 0;
    for (int d = -20; d <= 20; ++d) {
      const double weight = std::exp(-0.5 * d * d / (size * size));
      mass += weight;
      if (bin + d >= 0 && bin + d < int{kBins}) sum += weight * counts[bin + d];
    }
    return sum / mass;
  };
  BinValues density;
  BinValues sensitivity;
  kernels().smooth(counts, 2.5F, 20, 0, 1, density, sensitivity);
  for (int b = 0; b < int{kBins}; ++b) {
    EXPECT_NEAR(density[b], parzen(b, 2.5, 0), 1e-4);
    EXPECT_NEAR(sensitivity[b], std::log(parzen(b, 2.5 * 1.0001, 1) / parzen(b, 2.5 / 1.0001, 1)) / 2e-4,
                1e-4);
  }
}

TEST_P(EveryTarget, TakesTheProbitOfACumulativeSum) {
  BinValues density;
  for (std::size_t b = 0; b < kBins; ++b) density[b] = static_cast<float>(1e4 * normal_pdf((b - 60.0) / 15));
  BinValues levels;
  kernels().probit_of_cumulative(density, 0.5F, levels);
  const double total = std::accumulate(density.begin(), density.end(), 1.0);
  double below = 0.5;
  for (std::size_t b = 0; b < kBins; below += density[b++]) {
    EXPECT_NEAR(levels[b], normal_quantile((below + density[b] / 2) / total), 3e-4);
  }
}

TEST_P(EveryTarget, FindsExtentsAndSkipsWhatIsMissing) {
  for (const std::size_t count : {3, 8, 17, 100}) {
    Matrix<float> x(1, 128);
    x.fill([&](auto, std::size_t t) { return t < count ? 0.5 * t * t : -1e9; });
    const Deviations deviations = kernels().deviations(x[0], 1, count);
    EXPECT_EQ(deviations.least, -1);
    EXPECT_EQ(deviations.most, x[0][count - 1] - 1);
    EXPECT_EQ(deviations.sum, std::accumulate(x[0], x[0] + count, 0.0) - count);
    x[0][0] = std::numeric_limits<float>::quiet_NaN();
    x[0][count] = std::numeric_limits<float>::infinity();
    const Extent extent = kernels().extent(x[0], count);
    EXPECT_EQ(extent.least, 0.5F);
    EXPECT_EQ(extent.most, x[0][count - 1]);
    EXPECT_EQ(extent.step, 1.5F);
    EXPECT_EQ(kernels().centre(x[0], 1, x[0], count), 1U);
    EXPECT_EQ(x[0][0], 0);
    EXPECT_EQ(x[0][2], 1);
  }
}

TEST_P(EveryTarget, CorrelatesAndFilters) {
  constexpr int kCount = 256;
  const Matrix<float> x = noise<float>(1, kCount);
  const auto at = [&](int t) { return t >= 0 && t < kCount ? double{x[0][t]} : 0; };
  Taps taps;
  kernels().lag_products(x[0], x[0], kCount, taps);
  for (int k = 0; k < std::ssize(taps); ++k) {
    EXPECT_NEAR(taps[k], std::inner_product(x[0] + k, x[0] + kCount, x[0], 0.0), 1e-3);
  }
  for (const int direction : {-1, 1}) {
    Matrix<float> y(1, kCount);
    kernels().filter(taps, direction, x[0], y[0], kCount);
    for (int t = 0; t < kCount; ++t) {
      double exact = 0;
      for (int k = 0; k < std::ssize(taps); ++k) exact += taps[k] * at(t + direction * k);
      ASSERT_NEAR(y[0][t], exact, 1e-3);
    }
  }
}

TEST_P(EveryTarget, SumsPowersAndContrasts) {
  const Matrix<float> y = noise<float>(1, 256);
  const auto sum = [&](auto f) { return std::transform_reduce(y[0], y[0] + 256, 0.0, std::plus(), f); };
  const auto even = [](double v) { return 1 / (1 + v * v / 4); };
  const auto powers = kernels().power_sums(y[0], 256);
  for (int k = 0; k < 4; ++k) EXPECT_NEAR(powers[k], sum([k](double v) { return std::pow(v, k + 1); }), 2e-3);
  Matrix<float> g(1, 256);
  const ContrastSums sums = kernels().contrast(y[0], 2, -3, g[0], 256);
  EXPECT_NEAR(sums.even, sum(even), 1e-3);
  EXPECT_NEAR(sums.odd, sum([&](double v) { return v * even(v); }), 1e-3);
  EXPECT_NEAR(sums.even_squared, sum([&](double v) { return even(v) * even(v); }), 1e-3);
  EXPECT_NEAR(sums.even_times_odd, sum([&](double v) { return v * even(v) * even(v); }), 1e-3);
  for (std::size_t t = 0; t < 256; ++t) ASSERT_NEAR(g[0][t], (2 * y[0][t] - 3) * even(y[0][t]), 1e-5);
}

TEST_P(EveryTarget, SeparatesWithTheSameBitsForAnyBlock) {
  const Signal s = sources({Shape::kLaplace, Shape::kUniform, Shape::kBimodal}, 8192, random_);
  const Signal x = mix(random_mixing(3, random_), s);
  Separator whole({.channels = 3});
  const Signal y = through(whole, x);
  EXPECT_GT(separation_db(y, s), 28);
  Separator in_pieces({.channels = 3});
  Signal pieces = x;
  for (std::size_t t = 0; t < x.frames; t += 4)
    in_pieces.process(pieces.view().slice(t, 4), pieces.view().slice(t, 4));
  EXPECT_TRUE(pieces.samples == y.samples);
}

INSTANTIATE_TEST_SUITE_P(Kernels, EveryTarget, testing::ValuesIn(instruction_sets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

}  // namespace
}  // namespace gaussline::test
