#include "ica/principal_axes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gaussline {
namespace {

/// In a channel's variance: a mixture of condition 10,000 just keeps its rank.
constexpr double kWeakestAxis = 1e-8;
/// Steps coarser than this are the signal's own levels, not rounding.
constexpr double kLoudestRounding = 1e-4;

/// A Hermitian matrix's eigenvalues come in pairs, whose vectors the solver leaves in any basis. This makes
/// each pair a vector and j times that vector, by Gram-Schmidt.
void pair_axes(Matrix<double>& axes, Matrix<double>& found) {
  found = axes;
  const std::size_t size = axes.rows();
  std::size_t paired = 0;
  for (std::size_t k = 0; k < size && paired < size; ++k) {
    double* const v = found[k];
    for (std::size_t taken = 0; taken < paired; ++taken) {
      const double overlap = std::transform_reduce(v, v + size, axes[taken], 0.0);
      for (std::size_t c = 0; c < size; ++c) v[c] -= overlap * axes[taken][c];
    }
    const double left = std::transform_reduce(v, v + size, v, 0.0);
    // All that is passed over adds up to less than one dimension, so none is lost.
    if (left * static_cast<double>(size) < 0.5) continue;
    for (std::size_t c = 0; c < size; ++c) {
      axes[paired][c] = v[c] / std::sqrt(left);
      axes[paired + 1][partner(c)] = c % 2 == 0 ? axes[paired][c] : -axes[paired][c];
    }
    paired += 2;
  }
}

}  // namespace

PrincipalAxes::PrincipalAxes(std::size_t channels)
    : eigen_(channels), correlation_(channels, channels), scales_(channels), gains_(channels) {}

std::size_t PrincipalAxes::compute(const Moments& moments,
                                   std::span<const InputScreen::Channel> channels) noexcept {
  std::ranges::fill(gains_, 0.0);
  for (std::size_t c = 0; c < scales_.size(); ++c) {
    const double power = moments.covariance(c, c);
    scales_[c] = power > 1e-70 ? 1 / std::sqrt(power) : 0;  // the gain has to fit a float
  }
  correlation_.fill([&](std::size_t i, std::size_t j) {
    return j <= i ? moments.covariance(i, j) * scales_[i] * scales_[j] : 0;
  });
  if (!eigen_.compute(correlation_)) return 0;
  if (moments.complex()) pair_axes(eigen_.vectors(), correlation_);

  std::size_t rank = 0;
  for (; rank < scales_.size(); ++rank) {
    double rounding = 0;
    for (std::size_t c = 0; c < scales_.size(); ++c) {
      const double step = axes()[rank][c] * channels[c].quantum() * scales_[c];
      rounding += step * step / 12;
    }
    if (!(variance(rank) > kWeakestAxis + std::min(3 * rounding, kLoudestRounding))) break;
    gains_[rank] = 1 / std::sqrt(variance(rank));
  }
  return moments.complex() ? rank - rank % 2 : rank;
}

}  // namespace gaussline
