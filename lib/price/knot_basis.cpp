#include "price/knot_basis.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace gaussline {
namespace {

// Neighbouring knots are tied together weakly, for the signals that take too few values to settle them.
constexpr double kTieByWeight = 1e-7;
constexpr double kTieAcrossGaps = 1e-14;

}  // namespace

KnotBasis::KnotBasis(const Knots& knots, const Quadrature& marginal) : weights_(marginal.weights()) {
  KnotValues beside{};
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const auto [k, u] = place_among(knots, marginal.points()[i]);
    fractions_.push_back(u);
    ends_[k] = i + 1;
    pivots_[k] += weights_[i] * ((1 - u) * (1 - u) + kTieByWeight);
    pivots_[k + 1] += weights_[i] * (u * u + kTieByWeight);
    beside[k] += weights_[i] * ((1 - u) * u - kTieByWeight);
  }
  for (std::size_t k = 0; k + 1 < kKnots; ++k) {
    if (k > 0) ends_[k] = std::max(ends_[k], ends_[k - 1]);
    pivots_[k] += kTieAcrossGaps;
    multipliers_[k] = (beside[k] - kTieAcrossGaps) / pivots_[k];
    pivots_[k + 1] += kTieAcrossGaps - multipliers_[k] * (beside[k] - kTieAcrossGaps);
  }
}

KnotValues KnotBasis::take_fit(Values& f) const {
  KnotValues fit{};
  for (std::size_t k = 0, i = 0; k + 1 < kKnots; ++k) {
    double both = 0;
    double upper = 0;
    for (; i < ends_[k]; ++i) {
      both += weights_[i] * f[i];
      upper += weights_[i] * f[i] * fractions_[i];
    }
    fit[k] += both - upper;
    fit[k + 1] = upper - multipliers_[k] * fit[k];
  }
  fit.back() /= pivots_.back();
  for (std::size_t k = kKnots - 1; k-- > 0;) fit[k] = fit[k] / pivots_[k] - multipliers_[k] * fit[k + 1];
  std::ranges::transform(f, at_points(fit), f.begin(), std::minus());
  return fit;
}

Values KnotBasis::at_points(const KnotValues& values) const {
  Values f(weights_.size());
  for (std::size_t k = 0, i = 0; k + 1 < kKnots; ++k) {
    const double low = values[k];
    const double rise = values[k + 1] - low;
    for (; i < ends_[k]; ++i) f[i] = low + rise * fractions_[i];
  }
  return f;
}

KnotValues KnotBasis::rising_with(const Values& f) const {
  KnotValues values{};
  for (std::size_t k = 0, i = 0; k + 1 < kKnots; ++k) {
    double weight = 0;
    double power = 0;
    for (; i < ends_[k]; ++i) {
      weight += weights_[i];
      power += weights_[i] * f[i] * f[i];
    }
    values[k + 1] = values[k] + (weight > 0 ? std::sqrt(power / weight) : 0);
  }
  return values;
}

std::vector<std::complex<double>> table_means(const LagStatistics& link, const KnotValues& f,
                                              const KnotValues& g) {
  Values outer(kTablePlane);
  for (std::size_t i = 0; i < outer.size(); ++i) outer[i] = f[i / kKnots] * g[i % kKnots];
  Values sums(link.table.size() / kTablePlane);
  kernels().weigh_planes(link.table.data(), sums.size(), outer.data(), sums.data());
  return link.means(sums);
}

}  // namespace gaussline
