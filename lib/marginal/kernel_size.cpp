#include "marginal/kernel_size.hpp"

#include <algorithm>
#include <cmath>

#include "marginal/parzen.hpp"

namespace gaussline {
namespace {

/// Any narrower, and the kernel would not reach the next bin.
constexpr float kNarrowestKernel = 0.35F;
constexpr float kWidestKernel = 16;
constexpr float kLongestLogStep = 0.35F;

}  // namespace

void KernelSize::set(float bins, float quantum) noexcept {
  // A kernel narrower than the quantisation step would fit a comb to the ties.
  const float over_ties = leave_one_out_ ? 0 : 0.5F * quantum + 0.5F * std::min(quantum, 1.0F);
  const float widest = leave_one_out_ ? kWidestKernel : kWidestKernel / 2;
  // The order of the arguments turns NaN into a limit.
  bins_ = std::min(widest, std::max(std::max(kNarrowestKernel, over_ties), bins));
}

void KernelSize::smooth(const BinValues& window, BinValues& density) noexcept {
  if (!leave_one_out_) return parzen_density(window, bins_, density, sensitivity_);
  // An isolated sample pulls on eq. 10 from as far as a float can tell.
  const std::size_t radius = std::min(static_cast<std::size_t>(12 * bins_), kMaxKernelRadius);
  kernels().smooth(window, bins_, radius, 1e-33F, 1, density, sensitivity_);
}

void KernelSize::step(const BinValues& window, const BinValues& newest) noexcept {
  const BinValues& samples = leave_one_out_ ? window : newest;
  const float count = total_of(samples);
  if (count == 0) return;
  // r^2 overstates the curvature at an isolated sample, where it is 2 r.
  BinValues curvature;
  for (std::size_t b = 0; b < kBins; ++b) {
    curvature[b] = sensitivity_[b] * sensitivity_[b] / (1 + std::abs(sensitivity_[b]) / 2);
  }
  const float information = sum_over(samples, curvature) / count;
  const bool afresh = leave_one_out_ || information_ == 0;
  information_ += (information - information_) * (afresh ? 1 : 0.125F);
  if (information_ <= 0) return;
  const float newton_step = sum_over(samples, sensitivity_) / count / information_;
  const float damping = leave_one_out_ ? 0.5F : 0.25F;
  set(bins_ * std::exp(std::clamp(damping * newton_step, -kLongestLogStep, kLongestLogStep)));
}

void KernelSize::serialize(Archive& kept, Archive* scratch) {
  kept.within(bins_, kNarrowestKernel, kWidestKernel);
  if (scratch != nullptr) (*scratch)(information_, sensitivity_);
}

}  // namespace gaussline
