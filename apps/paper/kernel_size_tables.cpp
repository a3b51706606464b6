// Tables 1 and 2: the kernel size that eq. 10 chooses, and the one that is best against the true density.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "common/interrupt.hpp"
#include "gaussline/exact_parzen.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

constexpr std::array<double, 4> kOrders{1, 2, 3, 5};
constexpr std::array<std::size_t, 4> kSampleCounts{50, 100, 150, 200};
constexpr double kPublishedRuns = 20;

/// A row an order, and a column a count.
using PublishedSizes = std::array<std::array<double, kSampleCounts.size()>, kOrders.size()>;
constexpr std::array<PublishedSizes, 2> kPublishedSizes{{{{{0.56, 0.48, 0.45, 0.41},
                                                           {0.50, 0.38, 0.38, 0.38},
                                                           {0.43, 0.37, 0.34, 0.30},
                                                           {0.34, 0.27, 0.25, 0.24}}},
                                                         {{{0.51, 0.38, 0.30, 0.31},
                                                           {0.49, 0.41, 0.41, 0.36},
                                                           {0.43, 0.35, 0.34, 0.31},
                                                           {0.34, 0.28, 0.26, 0.23}}}}};

/// By golden section on the logarithm, to about 0.3%.
double least_divergent_size(const GeneralisedGaussian& shape, std::span<const double> samples) {
  const auto cost = [&](double log_size) { return shape.divergence(samples, std::exp(log_size)); };
  double near = std::log(0.05);
  double far = std::log(2.0);
  double best = std::lerp(far, near, 1 / std::numbers::phi);
  double best_cost = cost(best);
  while (std::abs(far - near) > 0.01) {
    const double tried = std::lerp(near, far, 1 / std::numbers::phi);
    if (const double tried_cost = cost(tried); tried_cost < best_cost) {
      near = std::exchange(best, tried);
      best_cost = tried_cost;
    } else {
      far = std::exchange(near, tried);
    }
  }
  return std::exp(best);
}

std::array<Mean, 2> mean_sizes(const GeneralisedGaussian& shape, std::size_t count, Random& random,
                               std::size_t runs) {
  std::array<Mean, 2> sizes;
  for (std::size_t run = 0; run < runs; ++run) {
    throw_if_interrupted();
    const std::vector<double> samples = shape.draw(count, random);
    sizes[0].add(leave_one_out_kernel_size(samples));
    sizes[1].add(least_divergent_size(shape, samples));
  }
  return sizes;
}

}  // namespace

Findings kernel_size_tables(Random& random, Effort effort) {
  const std::size_t runs = effort.runs;
  Findings findings{
      .tables =
          {{fmt::format(
                "Table 1: the kernel size that maximises eq. 10, on N samples of a generalised Gaussian.\n"
                "Each cell is our mean of {} runs, the published mean of 20 in brackets, and their\n"
                "difference in standard errors.",
                runs),
            {{"order"}}},
           {"Table 2: the kernel size with the least true divergence, on the same samples.", {{"order"}}}},
      .plots = {}};
  for (Table& table : findings.tables) {
    for (const std::size_t count : kSampleCounts) table.rows[0].push_back(fmt::format("N = {}", count));
  }
  const std::vector<double> counts(kSampleCounts.begin(), kSampleCounts.end());
  for (std::size_t row = 0; row < kOrders.size(); ++row) {
    LinePlot plot{fmt::format("Generalised Gaussian of order {}", kOrders[row]),
                  "Samples",
                  "Kernel size",
                  {{"eq. 10", counts, {}},
                   {"Table 1", counts, {}, Stroke::kDashed},
                   {"least divergence", counts, {}},
                   {"Table 2", counts, {}, Stroke::kDashed}}};
    for (Table& table : findings.tables) table.rows.push_back({fmt::format("{}", kOrders[row])});
    for (std::size_t column = 0; column < kSampleCounts.size(); ++column) {
      const auto sizes = mean_sizes(GeneralisedGaussian(kOrders[row]), kSampleCounts[column], random, runs);
      for (std::size_t k = 0; k < sizes.size(); ++k) {
        const double published = kPublishedSizes[k][row][column];
        const double error =
            sizes[k].deviation() * std::sqrt(1 / kPublishedRuns + 1 / static_cast<double>(runs));
        findings.tables[k].rows.back().push_back(fmt::format(
            "{:.3f} ({:.2f}) {:+5.1f}", sizes[k].value(), published, (sizes[k].value() - published) / error));
        plot.lines[2 * k].y.push_back(sizes[k].value());
        plot.lines[2 * k + 1].y.push_back(published);
      }
    }
    findings.plots.push_back(std::move(plot));
  }
  return findings;
}

}  // namespace gaussline::cli::paper
