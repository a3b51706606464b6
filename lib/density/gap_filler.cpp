#include "density/gap_filler.hpp"

#include <cmath>

#include "base/cholesky.hpp"
#include "marginal/normal.hpp"

namespace gaussline::joint {

GapFiller::GapFiller(std::size_t channels) : gaps_(kRun), factor_(channels, channels), pull_(channels) {
  missing_.reserve(channels);
  factored_.reserve(channels);
}

void GapFiller::fill(const Layer& layer, Matrix<float>& y, Matrix<float>& log_slopes,
                     std::size_t count) noexcept {
  factored_.clear();
  for (std::size_t t = 0; t < count; ++t) {
    missing_.clear();
    for (std::size_t c = 0; c < layer.channels(); ++c) {
      if (std::isnan(log_slopes[c][t])) missing_.push_back(c);
    }
    gaps_[t] = {};
    if (missing_.empty()) continue;
    if (missing_ != factored_) factor(layer);
    for (std::size_t k = 0; k < missing_.size(); ++k) {
      const float* const precision = layer.precision[missing_[k]];
      pull_[k] = 0;
      for (std::size_t c = 0; c < layer.channels(); ++c)
        pull_[k] -= static_cast<double>(precision[c]) * y[c][t];
    }
    solve_factored(factor_, {pull_.data(), missing_.size()});
    for (std::size_t k = 0; k < missing_.size(); ++k) {
      y[missing_[k]][t] += static_cast<float>(pull_[k]);
      log_slopes[missing_[k]][t] = layer.usual_log_slopes[missing_[k]];
    }
    gaps_[t] = {missing_.size(), correction_};
  }
}

void GapFiller::factor(const Layer& layer) noexcept {
  factored_.assign(missing_.begin(), missing_.end());
  // Rounding to floats can leave a nearly singular matrix just short of positive.
  for (double ridge = 1e-9; ridge < 1; ridge *= 100) {
    for (std::size_t i = 0; i < missing_.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) factor_[i][j] = layer.precision[missing_[i]][missing_[j]];
      factor_[i][i] *= 1 + ridge;
    }
    if (factor_positive(factor_, missing_.size())) break;
  }
  double correction = 0;
  for (std::size_t k = 0; k < missing_.size(); ++k)
    correction -= normal_log_density(0) + std::log(factor_[k][k]) + layer.usual_log_slopes[missing_[k]];
  correction_ = static_cast<float>(correction);
}

}  // namespace gaussline::joint
