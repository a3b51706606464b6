#include "price/tap_model.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "base/require.hpp"
#include "base/symmetric_eigen.hpp"
#include "kernels/products.hpp"
#include "price/linear_fit.hpp"
#include "price/sobol.hpp"

namespace gaussline {
namespace {

/// A measured Toeplitz matrix can fall just short of positive definite.
constexpr double kLeastEigenvalue = 1e-9;
/// The linear part is fitted on about this many outputs of each stretch, since neighbours say much the same.
constexpr std::size_t kFittedOutputs = 16;

/// Each is oldest first. The weights sum to 1.
struct Stretches {
  std::vector<Values> samples;
  Values weights;
};

class CopulaTaps {
 public:
  CopulaTaps(const Law& law, std::size_t length)
      : inverse_map_(law.marginal.on_axis(law.marginal.points())),
        normals_(sobol_normals(length)),
        eigen_(length),
        roots_(length),
        gaussian_(kSobolPoints, length) {
    Matrix<double> matrix(length, length);
    matrix.fill(
        [&](std::size_t i, std::size_t j) { return law.rho[std::max(i, j) - std::min(i, j)].real(); });
    if (!eigen_.compute(matrix)) throw std::domain_error("the taps' correlations are not finite");
    for (std::size_t e = 0; e < length; ++e)
      roots_[e] = std::sqrt(std::max(eigen_.values()[e], kLeastEigenvalue));
    matrix.fill([&](std::size_t e, std::size_t t) { return roots_[e] * eigen_.vectors()[e][t]; });
    multiply(gaussian_, normals_, matrix);
  }

  [[nodiscard]] Stretches stretches() const { return moved(gaussian_, 0); }

  /// How each point moves as the pairs' correlations rise.
  [[nodiscard]] Matrix<double> velocities(const TapPairs& pairs) const {
    const std::size_t length = roots_.size();
    const Matrix<double>& vectors = eigen_.vectors();
    Matrix<double> turn(length, length);
    turn.fill([&](std::size_t a, std::size_t b) {
      double change = 0;
      for (const auto& [i, j] : pairs) {
        const std::size_t s = length - 1 - i;
        const std::size_t t = length - 1 - j;
        change += vectors[a][s] * vectors[b][t] + vectors[a][t] * vectors[b][s];
      }
      return change / (roots_[a] + roots_[b]);
    });
    Matrix<double> root_change(length, length);
    multiply(root_change, turn, vectors);
    Matrix<double> result(kSobolPoints, length);
    multiply(result, normals_, root_change);
    return result;
  }

  [[nodiscard]] double safe_step() const { return std::min(0.01, roots_.back() * roots_.back() / 10); }

  [[nodiscard]] Stretches moved(const Matrix<double>& velocities, double step) const {
    Stretches result{{kSobolPoints, Values(roots_.size())}, Values(kSobolPoints, 1.0 / kSobolPoints)};
    for (std::size_t i = 0; i < kSobolPoints; ++i) {
      for (std::size_t t = 0; t < roots_.size(); ++t) {
        const double x = gaussian_[i][t] + step * velocities[i][t];
        const double place = std::clamp((x + kAxisEnd) / kAxisStep - 0.5, 0.0, kAxisCells - 2.0);
        const auto cell = static_cast<std::size_t>(place);
        result.samples[i][t] = inverse_map_[cell] + (place - static_cast<double>(cell)) *
                                                        (inverse_map_[cell + 1] - inverse_map_[cell]);
      }
    }
    return result;
  }

 private:
  Values inverse_map_;
  Matrix<double> normals_;
  SymmetricEigen eigen_;
  Values roots_;
  Matrix<double> gaussian_;
};

/// Empty if there is no reservoir, or no stretch was ever whole.
Stretches real_stretches(const Law& law) {
  Stretches result;
  if (!law.basis) return result;
  const TapVectors& taps = law.signal->taps;
  double total = 0;
  for (std::size_t i = 0; i < taps.weights.size(); ++i) {
    if (taps.weights[i] == 0) continue;
    const float* const first = &taps.samples[i * taps.length];
    result.samples.emplace_back(first, first + taps.length);
    total += result.weights.emplace_back(taps.weights[i]);
  }
  for (double& weight : result.weights) weight /= total;
  return result;
}

struct TapRun {
  OutputLevels levels;
  /// For each stretch, less their means.
  std::vector<Values> outputs;
  std::vector<Values> distortions;
};

TapRun run_on(const Stretches& stretches, const Device& device) {
  TapRun run;
  LinearFit fit(device.taps());
  for (std::size_t i = 0; i < stretches.weights.size(); ++i) {
    const Values& outputs = run.outputs.emplace_back(device.run(stretches.samples[i]));
    const std::size_t step = outputs.size() * device.taps() > 1024 ? outputs.size() / kFittedOutputs + 1 : 1;
    for (std::size_t t = 0; t < outputs.size(); t += step)
      fit.add(&stretches.samples[i][t], outputs[t], stretches.weights[i]);
  }
  const LinearPart linear = fit.solve();
  double distortion_power = 0;
  run.distortions = run.outputs;
  for (std::size_t i = 0; i < stretches.weights.size(); ++i) {
    Values& rest = run.distortions[i];
    for (std::size_t t = 0; t < rest.size(); ++t) {
      rest[t] = linear.distortion(&stretches.samples[i][t], rest[t]);
      run.outputs[i][t] -= linear.output_mean;
    }
    distortion_power += stretches.weights[i] * overlap_at(rest, 0) / static_cast<double>(rest.size());
  }
  run.levels = levels_from(linear.output_mean, linear.gain, false, linear.input_variance, distortion_power);
  return run;
}

/// Each stretch is tapered, so that the spectrum of the result is Welch's and cannot be negative.
SecondOrder covariance_of(std::vector<Values> stretches, const Values& weights, double power) {
  const Values window = hann_window(stretches.front().size() - 1);
  LagSeries sums(window.size());
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    std::ranges::transform(stretches[i], window, stretches[i].begin(), std::multiplies());
    for (std::size_t lag = 0; lag < sums.size(); ++lag)
      sums[lag] += weights[i] * overlap_at(stretches[i], lag);
  }
  for (std::size_t lag = 0; lag < sums.size(); ++lag) sums[lag] /= overlap_at(window, lag);
  sums = scaled_to(std::move(sums), power);
  return {sums, spectrum_from(sums, false)};
}

void require_line_for(const Law& law, const Device& device) {
  require(!law.iq, "a device with memory needs a real signal, not IQ");
  if (device.taps() <= law.rho.size()) return;
  throw std::invalid_argument("a device of " + std::to_string(device.taps()) + " taps needs at least " +
                              std::to_string(device.taps() - 1) + " lags");
}

}  // namespace

OutputLevels levels_with_memory(const Law& law, const Device& device) {
  require_line_for(law, device);
  const Stretches real = real_stretches(law);
  return run_on(real.weights.empty() ? CopulaTaps(law, device.taps()).stretches() : real, device).levels;
}

Prediction predict_with_memory(const Law& law, const Device& device) {
  require_line_for(law, device);
  Stretches stretches = real_stretches(law);
  const bool by_theorem = stretches.weights.empty();
  if (by_theorem) stretches = CopulaTaps(law, std::min(law.rho.size(), kMaxLineTaps)).stretches();
  TapRun run = run_on(stretches, device);
  // Sobol points are more even in fewer dimensions.
  const OutputLevels levels = by_theorem ? levels_with_memory(law, device) : run.levels;
  return {
      response_from(
          levels,
          covariance_of(std::move(run.outputs), stretches.weights, levels.power - levels.mean * levels.mean),
          covariance_of(std::move(run.distortions), stretches.weights, levels.distortion_power), false),
      {}};
}

std::vector<TapSensitivity> sensitivities_with_memory(const Law& law, const Device& device,
                                                      const std::vector<TapPairs>& directions) {
  require_line_for(law, device);
  const CopulaTaps taps(law, device.taps());
  std::vector<TapSensitivity> sensitivities;
  for (const TapPairs& pairs : directions) {
    const Matrix<double> velocities = taps.velocities(pairs);
    TapSensitivity& sensitivity = sensitivities.emplace_back();
    for (const double step : {-taps.safe_step(), taps.safe_step()}) {
      for (const Values& stretch : taps.moved(velocities, step).samples) {
        const double output = device.run(stretch).front();
        sensitivity.mean += output / (2 * step * kSobolPoints);
        sensitivity.power += output * output / (2 * step * kSobolPoints);
      }
    }
  }
  return sensitivities;
}

}  // namespace gaussline
