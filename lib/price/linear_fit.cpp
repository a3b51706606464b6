#include "price/linear_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/symmetric_eigen.hpp"
#include "kernels/products.hpp"
#include "price/quadrature.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kFitBatch = 128;
/// Directions with less of the strongest one's power than this are rounding.
constexpr double kWeakestDirection = 1e-13;
/// So is distortion this far under the signal.
constexpr double kRoundingDistortion = 1e-24;

}  // namespace

OutputLevels levels_from(double mean, std::complex<double> gain, bool iq, double input_variance,
                         double distortion_power) noexcept {
  const double linear_power = std::norm(gain) * input_variance;
  if (distortion_power < kRoundingDistortion * linear_power) distortion_power = 0;
  return {.mean = mean,
          .power = mean * mean + linear_power + distortion_power,
          .gain = iq ? std::abs(gain) : gain.real(),
          .phase_deg = iq ? std::arg(gain) * 180 / std::numbers::pi : 0,
          .distortion_power = distortion_power,
          .sdr_db = 10 * (std::log10(linear_power) - std::log10(distortion_power))};
}

double LinearPart::distortion(const double* taps, double output) const noexcept {
  double rest = output - output_mean;
  for (std::size_t k = 0; k < weights.size(); ++k) rest -= weights[k] * (taps[k] - tap_means[k]);
  return rest;
}

LinearFit::LinearFit(std::size_t taps)
    : taps_(taps), batch_(taps + 2, kFitBatch), moments_(taps + 2, taps + 2) {}

void LinearFit::add(const double* taps, double output, double weight) {
  if (origins_.empty()) {
    origins_.assign(taps, taps + taps_);
    origins_.push_back(output);
  }
  const double root = std::sqrt(weight);
  for (std::size_t k = 0; k < taps_; ++k) batch_[k][batched_] = root * (taps[k] - origins_[k]);
  batch_[taps_][batched_] = root * (output - origins_.back());
  batch_[taps_ + 1][batched_] = root;
  if (++batched_ == kFitBatch) take_in_batch();
}

void LinearFit::take_in_batch() noexcept {
  products<double>().add_dots(moments_, batch_, batch_, batch_.rows(), kFitBatch, batch_.rows(), true);
  batch_.clear();
  batched_ = 0;
}

LinearPart LinearFit::solve() {
  take_in_batch();
  const double* const sums = moments_[taps_ + 1];
  const double weight = sums[taps_ + 1];
  const auto covariance = [&](std::size_t i, std::size_t j) {
    return (moments_[std::max(i, j)][std::min(i, j)] - sums[i] * sums[j] / weight) / weight;
  };
  Matrix<double> among_taps(taps_, taps_);
  among_taps.fill(covariance);
  LinearPart part{Values(taps_), Values(taps_), origins_.back() + sums[taps_] / weight};
  Values with_output(taps_);
  for (std::size_t k = 0; k < taps_; ++k) {
    with_output[k] = covariance(taps_, k);
    part.tap_means[k] = origins_[k] + sums[k] / weight;
    part.input_variance += among_taps[k][k] / static_cast<double>(taps_);
  }
  SymmetricEigen eigen(taps_);
  if (!(part.input_variance > 0) || !eigen.compute(among_taps)) return part;
  for (std::size_t e = 0; e < taps_ && eigen.values()[e] > kWeakestDirection * eigen.values()[0]; ++e) {
    const double along = sum_of_products(eigen.vectors().row(e), with_output) / eigen.values()[e];
    for (std::size_t k = 0; k < taps_; ++k) part.weights[k] += along * eigen.vectors()[e][k];
  }
  part.gain =
      std::copysign(std::sqrt(std::abs(sum_of_products(part.weights, with_output)) / part.input_variance),
                    std::ranges::max(part.weights, {}, [](double w) { return std::abs(w); }));
  return part;
}

}  // namespace gaussline
