#include "dsp/sinc_bank.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gaussline {
namespace {

// These count frames of the lower rate.
constexpr double kReachFrames = 32;
constexpr double kBranchesPerFrame = 256;
constexpr float kStopbandDb = 100;

/// Turns taps on samples into weights on steps, scaled so that a constant passes exactly.
std::vector<float> step_weights(const std::vector<double>& taps) {
  const double total = std::reduce(taps.begin(), taps.end());
  std::vector<float> weights(taps.size());
  double earlier = 0;
  for (std::size_t tap = 0; tap < taps.size(); ++tap) {
    weights[tap] = static_cast<float>((tap < taps.size() / 2 ? 0 : 1) - earlier / total);
    earlier += taps[tap];
  }
  return weights;
}

}  // namespace

SincBank::SincBank(RateRatio ratio) : phases_(ratio.outputs) {
  const double narrowing =
      std::min(1.0, static_cast<double>(ratio.outputs) / static_cast<double>(ratio.inputs));
  reach_ = static_cast<std::size_t>(std::ceil(kReachFrames / narrowing));
  const std::size_t spacing =
      std::min<std::size_t>(phases_, static_cast<std::size_t>(std::ceil(kBranchesPerFrame * narrowing)));
  // Going up, a cut-off at the Nyquist frequency keeps the input's samples. Going down, it would alias.
  const double cutoff = narrowing < 1 ? 0.45 * narrowing : 0.5;

  std::vector<float> prototype(2 * reach_ * spacing + 1);
  liquid_firdes_kaiser(static_cast<unsigned>(prototype.size()),
                       static_cast<float>(cutoff / static_cast<double>(spacing)), kStopbandDb, 0,
                       prototype.data());
  std::vector<double> taps(2 * reach_);
  for (std::size_t branch = 0; branch <= spacing; ++branch) {
    for (std::size_t tap = 0; tap < taps.size(); ++tap) taps[tap] = prototype[(tap + 1) * spacing - branch];
    std::vector<float> weights = step_weights(taps);
    branches_.emplace_back(dotprod_rrrf_create(weights.data(), static_cast<unsigned>(weights.size())),
                           &dotprod_rrrf_destroy);
  }
}

double SincBank::rise(float* steps, std::uint64_t phase) const noexcept {
  const auto branch_rise = [&](std::size_t branch) -> double {
    float sum = 0;
    dotprod_rrrf_execute(branches_[branch].get(), steps, &sum);
    return sum;
  };
  const std::uint64_t position = phase * (branches_.size() - 1);
  const double before = branch_rise(position / phases_);
  if (position % phases_ == 0) return before;
  return std::lerp(before, branch_rise(position / phases_ + 1),
                   static_cast<double>(position % phases_) / static_cast<double>(phases_));
}

}  // namespace gaussline
