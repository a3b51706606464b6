#include "separation/search/trial.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"
#include "separation/tracking/predictor.hpp"

namespace gaussline {
namespace {

/// Of an output's power. Without it, one silent hop would outweigh all the others.
constexpr double kTrialFloor = 1e-5;
/// What is left of a tone below this is the sensors' noise, which says nothing about the tone.
constexpr double kFlatTrialFloor = 1e-3;
constexpr double kSlowShareOfHops = 0.7;

void count_at(float power, const float* x, std::size_t count, BinValues& counts) {
  Tally tally{};
  kernels().bin(unit_grid(1 / std::sqrt(power)), x, count, tally);
  BinValues added;
  drain(tally, added);
  for (std::size_t b = 0; b < kBins; ++b) counts[b] += added[b];
}

}  // namespace

Trial::Trial(std::size_t outputs, std::size_t channels, bool sound)
    : sound_(sound),
      filters_(outputs, channels),
      powers_(outputs),
      counts_(outputs),
      sounds_(outputs),
      work_(1, kHopFrames) {}

void Trial::start(const Matrix<float>& filters, RotationSearch& search) noexcept {
  filters_ = filters;
  fixed_cost_ = -search.log_correlation_determinant(filters, powers_) / 2;
  std::ranges::fill(counts_, BinValues{});
  std::ranges::fill(sounds_, Sound{});
  hops_ = 0;
}

void Trial::add(Rows<const float> x, Matrix<float>& outputs) noexcept {
  multiply(outputs, filters_, x);
  for (std::size_t i = 0; i < powers_.size(); ++i) {
    if (!(powers_[i] > 0)) continue;
    Predictor predictor;
    Sound& sound = sounds_[i];
    if (sound_) {
      const std::array<float, 4> sums = kernels().power_sums(outputs[i], kHopFrames);
      sound.flatness.observe(sums[1] / kHopFrames, sums[3] / kHopFrames);
      count_at(static_cast<float>(powers_[i]), outputs[i], kHopFrames, sound.counts);
      predictor.pool(autocorrelation(outputs[i], work_[0]));
      predictor.fit(0);
      sound.slow_hops += predictor.slow() ? 1 : 0;
    }
    const float* const residual = predictor.residual(outputs[i], work_[0]);
    const std::size_t frames = kHopFrames - predictor.history();
    const float power = kernels().dot(residual, residual, kHopFrames) / static_cast<float>(frames);
    const double error = power / powers_[i] + kTrialFloor;
    sound.error_sum += error;
    sound.level_sum += std::log(error) / 2;
    count_at(power, residual + predictor.history(), frames, counts_[i]);
  }
  ++hops_;
}

bool Trial::slow() const noexcept {
  return std::ranges::any_of(sounds_, [&](const Sound& sound) {
    return sound.flatness.flat() && sound.slow_hops > kSlowShareOfHops * hops_;
  });
}

double Trial::cost(Measure measure) const noexcept {
  double cost = fixed_cost_;
  for (std::size_t i = 0; i < sounds_.size(); ++i) {
    const Sound& sound = sounds_[i];
    if (measure == Measure::kPlain) {
      cost += unit_entropy(sound.counts);
    } else if (measure == Measure::kFitting && sound.flatness.flat()) {
      const double power = sum_over(sound.counts, unit_axis().z_squared) / total_of(sound.counts);
      cost += unit_entropy(sound.counts) + std::log(sound.error_sum / hops_ / power + kFlatTrialFloor) / 2;
    } else {
      cost += unit_entropy(counts_[i]) + sound.level_sum / hops_;
    }
  }
  return cost;
}

}  // namespace gaussline
