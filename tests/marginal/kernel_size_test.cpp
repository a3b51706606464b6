#include "marginal/kernel_size.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <deque>

#include "gaussline/exact_parzen.hpp"
#include "support/signals.hpp"

namespace gaussline::test {
namespace {

/// Unit variance, with density proportional to exp(-|x / a|^order), by rejection.
double generalised_gaussian(double order, Random& random) {
  const double scale = std::sqrt(std::tgamma(1 / order) / std::tgamma(3 / order));
  while (true) {
    const double size = -std::log(random.uniform());
    if (std::log(random.uniform()) < size - 1 - std::pow(size, order)) {
      return std::copysign(scale * size, random.uniform() - 0.5);
    }
  }
}

TEST(ExactParzen, MatchesAHandWorkedLikelihood) {
  const std::vector<double> pair{0, 3};
  EXPECT_NEAR(leave_one_out_likelihood(pair, 2), -9.0 / 8 - std::log(2 * std::sqrt(2 * std::acos(-1.0))),
              1e-12);
  EXPECT_NEAR(leave_one_out_kernel_size(pair), 3, 1e-4);
  EXPECT_THROW(leave_one_out_kernel_size(std::vector<double>{1, 1, 1}), std::invalid_argument);
}

TEST(ExactParzen, ReproducesThePapersTable1) {
  const std::array<std::pair<double, std::array<double, 4>>, 4> table{{{1, {0.56, 0.48, 0.45, 0.41}},
                                                                       {2, {0.50, 0.38, 0.38, 0.38}},
                                                                       {3, {0.43, 0.37, 0.34, 0.30}},
                                                                       {5, {0.34, 0.27, 0.25, 0.24}}}};
  constexpr int kTrials = 80;
  constexpr int kPapersTrials = 20;
  Random random(1);
  for (const auto& [order, published] : table) {
    for (std::size_t column = 0; column < published.size(); ++column) {
      std::vector<double> samples(50 * (column + 1));
      double sum = 0;
      double squares = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        for (double& x : samples) x = generalised_gaussian(order, random);
        const double size = leave_one_out_kernel_size(samples);
        sum += size / kTrials;
        squares += size * size / kTrials;
      }
      EXPECT_NEAR(sum, published[column], 3 * std::sqrt((squares - sum * sum) / kPapersTrials))
          << "order " << order << ", " << samples.size() << " samples";
    }
  }
}

/// Streams hops through a KernelSize on a fixed grid. Returns the mean log of its size over the exact optimum
/// for the same windows, once it has settled.
double log_ratio_to_optimum(Estimator estimator, float start_bins) {
  constexpr std::size_t kHop = 64;
  Random random(2);
  KernelSize kernel(estimator);
  kernel.set(start_bins);
  std::deque<double> window;
  BinValues counts{};
  BinValues density;
  double sum = 0;
  for (int hop = 0; hop < 400; ++hop) {
    BinValues newest{};
    for (std::size_t t = 0; t < kHop; ++t) {
      window.push_back(64 + 20 * draw(Shape::kBimodal, random));
      ++newest.at(static_cast<std::size_t>(window.back()));
    }
    kernel.step(counts, newest);
    for (std::size_t b = 0; b < kBins; ++b) counts[b] += newest[b];
    for (; window.size() > 8 * kHop; window.pop_front()) --counts[static_cast<std::size_t>(window.front())];
    kernel.smooth(counts, density);
    if (hop < 80 || hop % 20 != 0) continue;
    sum += std::log(kernel.bins() / leave_one_out_kernel_size(std::vector(window.begin(), window.end())));
  }
  return sum / 16;
}

TEST(KernelSize, ApproachesTheExactOptimumFromEitherSide) {
  for (const float start_bins : {0.35F, 16.0F}) {
    EXPECT_NEAR(log_ratio_to_optimum(Estimator::kPaper, start_bins), 0, 0.1) << start_bins;
    EXPECT_NEAR(log_ratio_to_optimum(Estimator::kRobust, start_bins), 0, 0.2) << start_bins;
  }
}

TEST(KernelSize, FollowsAChangeOfShape) {
  Random random(3);
  Gaussianizer gaussianizer({.window_frames = 512, .estimator = Estimator::kPaper});
  std::vector<double> sizes;
  for (const Shape shape : {Shape::kNormal, Shape::kBimodal, Shape::kNormal}) {
    double streaming = 0;
    double exact = 0;
    through(gaussianizer, sources({shape}, 2048, random));
    for (int look = 0; look < 8; ++look) {
      const Signal window = sources({shape}, 512, random);
      through(gaussianizer, window);
      streaming += gaussianizer.status().kernel_sizes[0];
      exact += leave_one_out_kernel_size(std::vector<double>(window[0].begin(), window[0].end()));
    }
    EXPECT_NEAR(streaming / exact, 1, 0.15);
    sizes.push_back(streaming);
  }
  EXPECT_LT(sizes[1], 0.6 * std::min(sizes[0], sizes[2]));
}

}  // namespace
}  // namespace gaussline::test
