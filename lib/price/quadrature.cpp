#include "price/quadrature.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/require.hpp"
#include "marginal/normal.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kPointsAnAxisCell = 8;
/// A histogram cell gets its share of this many points, and at least the fewest.
constexpr double kSharedPoints = 4096;
constexpr double kFewestPoints = 3;

/// Taken in the lower tail, where the distribution function is accurate.
double normal_between(double middle, double width) {
  return normal_cdf(width / 2 - std::abs(middle)) - normal_cdf(-width / 2 - std::abs(middle));
}

/// Four running sums, so that the additions need not wait for one another.
double sum_over(std::size_t count, auto term) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= count; i += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += term(i + k);
  }
  for (; i < count; ++i) sums[0] += term(i);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

const Values& axis_probabilities() {
  static const Values probabilities = [] {
    Values cells(kAxisCells);
    for (std::size_t c = 0; c < kAxisCells; ++c)
      cells[c] = normal_between((static_cast<double>(c) + 0.5) * kAxisStep - kAxisEnd, kAxisStep);
    return cells;
  }();
  return probabilities;
}

double sum_of_products(std::span<const double> a, std::span<const double> b) noexcept {
  return sum_over(a.size(), [&](std::size_t i) { return a[i] * b[i]; });
}

Quadrature::Quadrature(const std::vector<HistogramCell>& cells) {
  double total = 0;
  for (const HistogramCell& cell : cells) total += cell.weight;
  std::vector<std::pair<double, double>> weighted;
  for (const HistogramCell& cell : cells) {
    const double count = kFewestPoints + std::floor(cell.weight / total * kSharedPoints);
    const double step = std::sqrt(12 * cell.variance / (count * count - 1));
    for (int k = 0; k < static_cast<int>(count); ++k)
      weighted.emplace_back(cell.mean + (k - (count - 1) / 2) * step, cell.weight / total / count);
  }
  std::ranges::sort(weighted);
  for (const auto& [point, weight] : weighted) {
    points_.push_back(point);
    weights_.push_back(weight);
  }
  finish();
}

Quadrature::Quadrature(const std::function<double(double)>& inverse_map) {
  constexpr double kStep = kAxisStep / kPointsAnAxisCell;
  for (std::size_t i = 0; i < kAxisCells * kPointsAnAxisCell; ++i) {
    const double x = (static_cast<double>(i) + 0.5) * kStep - kAxisEnd;
    points_.push_back(inverse_map(x));
    weights_.push_back(normal_pdf(x) * kStep);
    require(std::isfinite(points_.back()), "the inverse map must be finite from -8 to 8");
  }
  finish();
}

// Each half is matched from its own tail inwards, where the small probabilities are still exact.
void Quadrature::finish() {
  const Values& probabilities = axis_probabilities();
  for (const bool upper : {false, true}) {
    const auto mirrored = [upper](std::size_t i, std::size_t size) {
      return static_cast<std::uint32_t>(upper ? size - 1 - i : i);
    };
    std::size_t taken = 0;
    double left = weights_[mirrored(0, weights_.size())];
    for (std::size_t c = 0; c < kAxisCells / 2; ++c) {
      for (double wanted = probabilities[c]; wanted > 0;) {
        if (left <= 0) left = weights_[mirrored(++taken, weights_.size())];
        const double overlap = std::min(wanted, left);
        overlaps_.push_back(
            {mirrored(taken, weights_.size()), mirrored(c, kAxisCells), overlap / probabilities[c]});
        wanted -= overlap;
        left -= overlap;
      }
    }
  }
}

double Quadrature::mean(const Values& f, const Values& g) const noexcept {
  return sum_over(f.size(), [&](std::size_t i) { return weights_[i] * f[i] * g[i]; });
}

double Quadrature::centre(Values& f) const noexcept {
  // A value from the middle goes first, so that a constant leaves exact zeros.
  const double typical = f[f.size() / 2];
  const double rest = sum_over(f.size(), [&](std::size_t i) { return weights_[i] * (f[i] - typical); });
  for (double& value : f) value = (value - typical) - rest;
  return typical + rest;
}

Values Quadrature::on_axis(const Values& f) const {
  Values cells(kAxisCells);
  for (const Overlap& overlap : overlaps_) cells[overlap.cell] += overlap.share * f[overlap.point];
  return cells;
}

}  // namespace gaussline
