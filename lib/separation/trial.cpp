#include "separation/trial.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"
#include "marginal/parzen.hpp"
#include "marginal/score_estimator.hpp"
#include "separation/predictor.hpp"

namespace gaussline {
namespace {

/// Of an output's power. Without it, one silent hop would outweigh all the others.
constexpr double kTrialFloor = 1e-5;

}  // namespace

Trial::Trial(std::size_t outputs, std::size_t channels, bool sound)
    : sound_(sound), filters_(outputs, channels), powers_(outputs), counts_(outputs), work_(1, kHopFrames) {}

void Trial::start(const Matrix<float>& filters, RotationSearch& search) noexcept {
  filters_ = filters;
  fixed_cost_ = -search.log_correlation_determinant(filters, powers_) / 2;
  std::ranges::fill(counts_, BinValues{});
  level_sum_ = hops_ = 0;
}

void Trial::add(Rows<const float> x, Matrix<float>& outputs) noexcept {
  multiply(outputs, filters_, x);
  for (std::size_t i = 0; i < powers_.size(); ++i) {
    if (!(powers_[i] > 0)) continue;
    Predictor predictor;
    if (sound_) {
      predictor.pool(autocorrelation(outputs[i], work_[0]));
      predictor.fit(0);
    }
    const float* const residual = predictor.residual(outputs[i], work_[0]);
    const std::size_t frames = kHopFrames - predictor.history();
    const float power = kernels().dot(residual, residual, kHopFrames) / static_cast<float>(frames);
    level_sum_ += std::log(power / powers_[i] + kTrialFloor) / 2;
    Tally tally{};
    kernels().bin(unit_grid(1 / std::sqrt(power)), residual + predictor.history(), frames, tally);
    BinValues counts;
    drain(tally, counts);
    for (std::size_t b = 0; b < kBins; ++b) counts_[i][b] += counts[b];
  }
  ++hops_;
}

double Trial::cost() const noexcept {
  double cost = fixed_cost_ + level_sum_ / hops_;
  for (const BinValues& counts : counts_) cost += unit_entropy(counts);
  return cost;
}

}  // namespace gaussline
