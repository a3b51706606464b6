#include "density/rotation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/symmetric_eigen.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kTurningFrames = 4096;
constexpr int kCoarseAngles = 6;
constexpr int kHalvings = 3;
/// Over all the frames, the angles of a Gaussian pair differ by about this much.
constexpr double kChanceNats = 16;

void turn(float angle, const float* a, const float* b, float* turned_a, float* turned_b, std::size_t count) {
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  for (std::size_t t = 0; t < count; ++t) {
    const float first = a[t];
    const float second = b[t];
    turned_a[t] = cosine * first + sine * second;
    turned_b[t] = cosine * second - sine * first;
  }
}

/// `turned` is scratch for two rows.
float least_entropy_angle(const float* a, const float* b, Batch& turned) {
  const auto entropy_at = [&](float angle) {
    turn(angle, a, b, turned[0], turned[1], turned.columns());
    double entropy = 0;
    for (std::size_t row = 0; row < 2; ++row) {
      Tally tally{};
      BinValues counts;
      kernels().bin(unit_grid(), turned[row], turned.columns(), tally);
      drain(tally, counts);
      entropy += unit_entropy(counts);
    }
    return entropy;
  };
  float best = 0;
  double least = entropy_at(best);
  double most = least;
  const auto consider = [&](float angle) {
    const double entropy = entropy_at(angle);
    if (entropy < least) best = angle;
    least = std::min(least, entropy);
    most = std::max(most, entropy);
  };
  float step = std::numbers::pi_v<float> / 2 / kCoarseAngles;
  for (int k = 1; k < kCoarseAngles; ++k) consider(static_cast<float>(k) * step);
  if ((most - least) * static_cast<double>(turned.columns()) < kChanceNats) return best;
  for (int k = 0; k < kHalvings; ++k) {
    step /= 2;
    for (const float angle : {best - step, best + step}) consider(angle);
  }
  return best;
}

}  // namespace

void turn_to_principal_axes(Layer& layer) {
  Matrix<double> precision(layer.channels(), layer.channels());
  precision.fill([&](std::size_t i, std::size_t j) { return layer.precision[i][j]; });
  SymmetricEigen eigen(layer.channels());
  if (!eigen.compute(precision) || eigen.values().back() <= 0) return;
  layer.whitening.fill(
      [&](std::size_t i, std::size_t j) { return std::sqrt(eigen.values()[i]) * eigen.vectors()[i][j]; });
  double log_determinant = 0;
  for (const double value : eigen.values()) log_determinant += std::log(value) / 2;
  layer.log_determinant = static_cast<float>(log_determinant);
}

void turn_from_gaussian(Layer& layer, const Batch& x, std::size_t rounds) {
  Batch z = thinned(x, kTurningFrames);
  pass_through(layer, z);
  Batch turned(2, z.columns());
  const std::size_t channels = layer.channels();
  // In round r, i meets r - i, so every pair meets once in `channels` rounds.
  for (std::size_t round = 1; round <= rounds; ++round) {
    for (std::size_t i = 0; i < channels; ++i) {
      const std::size_t j = (round % channels + channels - i) % channels;
      if (j <= i) continue;
      const float angle = least_entropy_angle(z[i], z[j], turned);
      turn(angle, z[i], z[j], z[i], z[j], z.columns());
      turn(angle, layer.whitening[i], layer.whitening[j], layer.whitening[i], layer.whitening[j], channels);
    }
  }
}

}  // namespace gaussline::joint
