#include "gaussline/source_distribution.hpp"

#include <algorithm>
#include <cmath>

#include "base/require.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kSmallestSample = 64;
/// A density is read at about this many points, and is worth a sample of this size.
constexpr std::size_t kDensityPoints = 65536;

/// `each(visit)` calls `visit(value, weight)` for every point. The counts add up to `worth`.
SourceDistribution standard_histogram(auto each, double worth) {
  double mass = 0;
  double mean = 0;
  double squares = 0;
  each([&](double value, double weight) {
    if (weight == 0) return;
    mass += weight;
    const double deviation = value - mean;
    mean += deviation * weight / mass;
    squares += weight * deviation * (value - mean);
  });
  require(squares > 0, "a source's distribution must spread over more than one value");
  const double deviation = std::sqrt(squares / mass);
  static constexpr Grid kGrid = unit_grid();
  std::array<double, kBins> counts{};
  each([&](double value, double weight) {
    const double position = kGrid.offset + kGrid.gain * warp(kGrid, (value - mean) / deviation);
    counts[static_cast<std::size_t>(std::clamp(position, 0.0, kBins - 1.0))] += weight * worth / mass;
  });
  SourceDistribution distribution;
  std::ranges::copy(counts, distribution.counts.begin());
  return distribution;
}

}  // namespace

SourceDistribution SourceDistribution::from_sample(std::span<const float> sample) {
  const auto finite = [](float value) { return std::isfinite(value); };
  const auto size = static_cast<std::size_t>(std::ranges::count_if(sample, finite));
  require(size >= kSmallestSample, "a source's sample needs at least 64 values");
  const auto each = [&](auto visit) {
    for (const float value : sample) {
      if (finite(value)) visit(value, 1);
    }
  };
  return standard_histogram(each, static_cast<double>(size));
}

SourceDistribution SourceDistribution::from_density(std::span<const float> values,
                                                    std::span<const float> densities) {
  require(values.size() >= 2 && values.size() == densities.size(), "a density needs two or more points");
  for (std::size_t k = 0; k < values.size(); ++k) {
    require(std::isfinite(values[k]) && (k == 0 || values[k] > values[k - 1]),
            "a density's values must rise");
    require(std::isfinite(densities[k]) && densities[k] >= 0, "a density must be finite and not negative");
  }
  const std::size_t parts = kDensityPoints / values.size() + 1;
  const auto each = [&](auto visit) {
    for (std::size_t k = 1; k < values.size(); ++k) {
      const double width = static_cast<double>(values[k]) - values[k - 1];
      for (std::size_t part = 0; part < parts; ++part) {
        const double way = (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
        visit(values[k - 1] + way * width, width * std::lerp(densities[k - 1], densities[k], way));
      }
    }
  };
  return standard_histogram(each, kDensityPoints);
}

}  // namespace gaussline
