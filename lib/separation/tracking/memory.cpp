#include "separation/tracking/memory.hpp"

#include <algorithm>
#include <cmath>

namespace gaussline {
namespace {

/// Steps any smaller would be lost in a float's rounding.
constexpr float kLongestMemoryHops = 16384;
constexpr float kShortestMemoryHops = 4;
/// A velocity is learned over the memory, so that has to grow slowly for it to keep up.
constexpr float kGrowthWhileDrifting = kMemoryGrowth / 3;
constexpr float kMonitorHops = 32;
constexpr float kEstablishedHops = 40;

// The monitor's reading above which the memory is cut. A coloured signal's gradients are alike from hop to
// hop even when nothing drifts: somewhat after the predictors, and very much in a slow stream, which has
// none.
constexpr float kWhiteThreshold = 3;
constexpr float kSoundThreshold = 5;
constexpr float kSlowThreshold = 40;
constexpr float kCautiousFromHops = 128;
constexpr float kCutPerExcess = 0.05F;
constexpr float kDeepestCut = 0.3F;
/// In a coloured signal, a lag counts as drift only if it outlasts cuts to this share of the age.
constexpr float kStubbornShare = 0.1F;

}  // namespace

Memory::Memory(const Plan& plan) : monitor_(plan.outputs, kMonitorHops), velocity_(plan.outputs) {}

void Memory::restart(std::uint64_t stream_hops) noexcept {
  age_hops_ = stream_hops;
  hops_ = std::min(kMemoryGrowth * static_cast<float>(stream_hops), kLongestMemoryHops);
  monitor_.reset();
  velocity_.stop();
}

void Memory::grow() noexcept {
  ++age_hops_;
  hops_ = std::min(hops_ + (drifting() ? kGrowthWhileDrifting : kMemoryGrowth), kLongestMemoryHops);
}

void Memory::watch(const Tracker& tracker, std::size_t rank, bool locked) noexcept {
  const bool white = !tracker.scorer().coloured();
  const float coloured_threshold = tracker.scorer().slow() ? kSlowThreshold : kSoundThreshold;
  // A long memory has seen chance reach further, and has more to lose. True drift soon clears the higher bar.
  const float caution = std::log2(std::max(hops_ / kCautiousFromHops, 1.0F));
  const float excess = monitor_.observe(tracker.gradient(), rank, counted(tracker)) -
                       (white ? kWhiteThreshold : coloured_threshold) - caution;
  if (!(excess > 0)) return;
  const float steady_hops = std::min(static_cast<float>(age_hops_), kLongestMemoryHops);
  if (locked && (white || hops_ < kStubbornShare * steady_hops)) velocity_.start();
  const float cut = hops_ * std::exp(-std::min(kCutPerExcess * excess, kDeepestCut));
  hops_ = std::max(cut, std::min(hops_, kShortestMemoryHops));
}

std::span<const float> Memory::counted(const Tracker& tracker) const noexcept {
  if (hops_ < kEstablishedHops) return {};
  return tracker.scorer().clear();
}

std::uint64_t Memory::span_hops() const noexcept {
  return std::min(static_cast<std::uint64_t>(std::ceil(hops_ / kMemoryGrowth)), age_hops_);
}

void Memory::lead(Matrix<float>& step) noexcept {
  velocity_.lead(step, std::max(hops_, kShortestMemoryHops));
}

void Memory::serialize(Archive& evidence, Archive* scratch) {
  double frames = static_cast<double>(hops_) * kHopFrames;
  std::uint64_t age_frames = age_hops_ * kHopFrames;
  evidence.within(frames, 0, 0x1p64);
  evidence(age_frames);
  hops_ = std::min(static_cast<float>(frames / kHopFrames), kLongestMemoryHops);
  age_hops_ = age_frames / kHopFrames;
  if (scratch != nullptr) (*scratch)(monitor_, velocity_);
}

}  // namespace gaussline
