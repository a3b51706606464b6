#include <algorithm>
#include <cmath>
#include <numeric>

#include "live/meters/monitors.hpp"
#include "scenes/scene.hpp"

namespace gaussline {
namespace {

double mean_product(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) /
         std::max(1.0, static_cast<double>(a.size()));
}

/// Keeps a pair that is one signal twice from giving infinities.
double short_of_one(double correlation) { return std::clamp(correlation, -0.999999, 0.999999); }

}  // namespace

SourcePlane source_plane(std::array<std::span<const float>, 2> inputs,
                         std::array<std::span<const float>, 2> outputs) {
  const std::array given = {inputs[0], inputs[1], outputs[0], outputs[1]};
  std::array<std::vector<float>, 4> signals;
  for (std::size_t frame = 0; frame < given[0].size(); ++frame) {
    if (!std::ranges::all_of(given, [frame](auto signal) { return std::isfinite(signal[frame]); })) continue;
    for (std::size_t k = 0; k < given.size(); ++k) signals[k].push_back(given[k][frame]);
  }
  for (std::vector<float>& signal : signals) standardise(interleaved(signal, 1));

  SourcePlane plane{.outputs = {signals[2], signals[3]}};
  SourcePlane::Matrix& a = plane.to_mixed;
  const double rho = short_of_one(mean_product(signals[2], signals[3]));
  const auto covariance = [&](std::size_t i, std::size_t j) {
    return a[2 * i] * (a[2 * j] + rho * a[2 * j + 1]) + a[2 * i + 1] * (rho * a[2 * j] + a[2 * j + 1]);
  };
  // Each row is a least-squares fit, up to the scale that is then set.
  for (std::size_t row = 0; row < 2; ++row) {
    const double first = mean_product(signals[row], signals[2]);
    const double second = mean_product(signals[row], signals[3]);
    a[2 * row] = first - rho * second;
    a[2 * row + 1] = second - rho * first;
    const double deviation = std::sqrt(covariance(row, row));
    for (const std::size_t k : {2 * row, 2 * row + 1}) a[k] = deviation > 0 ? a[k] / deviation : 0;
  }
  // The inverse square root of [1 r; r 1], whose axes are the two diagonals.
  const double r = short_of_one(covariance(0, 1));
  const double along = 0.5 / std::sqrt(1 + r);
  const double across = 0.5 / std::sqrt(1 - r);
  for (std::size_t k = 0; k < a.size(); ++k)
    plane.to_whitened[k] = (along + across) * a[k] + (along - across) * a[(k + 2) % 4];
  return plane;
}

}  // namespace gaussline
