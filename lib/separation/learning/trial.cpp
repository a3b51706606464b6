#include "separation/learning/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/cholesky.hpp"
#include "kernels/products.hpp"
#include "separation/learning/evidence.hpp"

namespace gaussline {
namespace {

/// In nats a frame. A gain any smaller is not worth what the present matrix has learned.
constexpr float kLeastGain = 0.02F;
constexpr float kLeastGainPerOutput = 0.002F;
/// Two standard deviations, which takes over four independent looks.
constexpr float kWinningSignificance = 4;
constexpr float kMostLooks = 16;

}  // namespace

Trial::Trial(const SourcePriors& priors, std::size_t channels)
    : sides_{Side{{priors.outputs, channels}, SourceModel(priors)},
             Side{{priors.outputs, channels}, SourceModel(priors)}},
      stretch_powers_(priors.outputs),
      kept_(priors.outputs),
      powers_(priors.outputs),
      floors_(priors.outputs),
      covariance_(channels, channels),
      wide_(priors.outputs, channels),
      weighted_(priors.outputs, channels),
      heard_(priors.outputs, priors.outputs),
      square_(priors.outputs, priors.outputs) {}

void Trial::start(const Unmixing& present, std::span<const float> floors, const Unmixing& candidate,
                  const Moments& stretch) noexcept {
  covariance_.fill([&](std::size_t i, std::size_t j) { return stretch.covariance(i, j); });
  sides_[0].filters = present.filters();
  sides_[1].filters = candidate.filters();
  open(sides_[1], present, floors);
  open(sides_[0], present, floors);
  for (std::size_t i = 0; i < kept_.size(); ++i) {
    const auto row = weighted_.row(i);
    const double power = std::inner_product(row.begin(), row.end(), wide_[i], 0.0);
    const double covariance = std::inner_product(row.begin(), row.end(), candidate.filters()[i], 0.0);
    stretch_powers_[i] = static_cast<float>(power);
    kept_[i] = power > 0 ? static_cast<float>(covariance / std::sqrt(power)) : 0;
  }
  sum_ = squares_ = hops_ = 0;
}

// Leaves B in `wide_`, and B C in `weighted_`.
void Trial::open(Side& side, const Unmixing& present, std::span<const float> floors) noexcept {
  wide_.fill([&](std::size_t i, std::size_t c) { return side.filters[i][c]; });
  dots(heard_, wide_, present.patterns());
  heard_.fill([&](std::size_t i, std::size_t j) { return heard_[i][j] * std::sqrt(floors[j]); });
  dots(square_, heard_, heard_);
  for (std::size_t i = 0; i < floors_.size(); ++i) floors_[i] = static_cast<float>(square_[i][i]);
  multiply(weighted_, wide_, covariance_);
  add_dots(square_, weighted_, wide_);
  for (std::size_t i = 0; i < powers_.size(); ++i) {
    powers_[i] = static_cast<float>(square_[i][i]);
    if (powers_[i] == 0) square_[i][i] = 1;
  }
  side.model.restart(powers_, floors_);
  side.log_volume = factor_positive(square_, powers_.size()) ? 0 : -1e9;
  for (std::size_t i = 0; i < powers_.size() && side.log_volume > -1e9; ++i)
    side.log_volume += std::log(square_[i][i]);
}

double Trial::gain_on(Rows<const float> x, Matrix<float>& outputs) noexcept {
  const auto cost = [&](Side& side) {
    multiply(outputs, side.filters, x);
    return side.model.cost(outputs) - side.log_volume;
  };
  const double present = cost(sides_[0]);
  return present - cost(sides_[1]);
}

Trial::Outcome Trial::judge(Rows<const float> x, float persistence_hops, Matrix<float>& outputs) noexcept {
  const auto gain = static_cast<float>(gain_on(x, outputs)) - kLeastGain -
                    kLeastGainPerOutput * static_cast<float>(kept_.size());
  sum_ += gain;
  squares_ += gain * gain;
  ++hops_;
  if (!(sum_ > 0)) return hops_ < 2 ? Outcome::kPending : Outcome::kNoBetter;
  if (significance(sum_, squares_, persistence_hops) > kWinningSignificance) return Outcome::kBetter;
  return hops_ < kMostLooks * persistence_hops ? Outcome::kPending : Outcome::kNoBetter;
}

void Trial::serialize(Archive& archive) {
  for (Side& side : sides_) {
    archive(side.filters, side.log_volume);
    side.model.serialize(archive, &archive);
  }
  archive(sum_, squares_, hops_);
}

}  // namespace gaussline
