#include "separation/learning/memory.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/input_screen.hpp"
#include "ica/tracker.hpp"
#include "separation/learning/evidence.hpp"

namespace gaussline {
namespace {

/// Steps any smaller would be lost in a float's rounding.
constexpr float kLongestMemoryHops = 16384;
constexpr float kShortestMemoryHops = 4;
/// A velocity is learned over the memory, so that has to grow slowly for it to keep up.
constexpr float kGrowthWhileDrifting = kMemoryGrowth / 3;
/// Independent looks that the test spans.
constexpr float kTestedLooks = 32;
/// In standard deviations of the pairs' mean.
constexpr float kLagThreshold = 3.1F;
constexpr float kCautiousFromHops = 128;
/// What a standard deviation beyond the threshold takes off the memory's logarithm, and the most a hop can.
constexpr float kCutPerExcess = 0.05F;
constexpr float kDeepestCut = 0.3F;
/// Of the matrix's age: a memory that has been cut below this is chasing a drift.
constexpr float kDriftingShare = 0.35F;
/// Coloured sound leans for longer by chance.
constexpr float kColouredDriftingShare = 0.2F;
/// Hops of coloured sound overlap in what they tell.
constexpr float kColouredWorth = 0.7F;
constexpr float kStray = 0.025F;

}  // namespace

Memory::Memory(std::size_t outputs)
    : sums_(outputs, outputs), squares_(outputs, outputs), velocity_(outputs), columns_(outputs) {}

void Memory::restart(std::uint64_t stream_hops) noexcept {
  age_hops_ = stream_hops;
  hops_ = std::min(kMemoryGrowth * static_cast<float>(stream_hops), kLongestMemoryHops);
  sums_.clear();
  squares_.clear();
  velocity_.stop();
}

void Memory::grow(float worth, bool coloured) noexcept {
  if (coloured) worth *= kColouredWorth;
  ++age_hops_;
  hops_ = std::min(hops_ + worth * (drifting() ? kGrowthWhileDrifting : kMemoryGrowth), kLongestMemoryHops);
}

float Memory::test_pairs(const Matrix<float>& gradient, const Matrix<float>& variance,
                         std::span<const float> persistence) noexcept {
  std::ranges::fill(columns_, 0.0F);
  float* const columns = columns_.data();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    float* const sums = sums_[i];
    float* const squares = squares_[i];
    const float* const g = gradient[i];
    const float* const h = variance[i];
    const float own = persistence[i];
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      // It takes two to be alike by chance.
      const float hops = std::min(own, persistence[j]);
      const float keep = 1 - 1 / (kTestedLooks * hops);
      const float pull = g[j] / std::sqrt(std::max(h[j], 1e-30F));
      sums[j] = keep * sums[j] + pull;
      // Half by the model, so that pulls which are too faint to matter never add up.
      squares[j] = keep * keep * squares[j] + 0.5F + 0.5F * pull * pull;
      columns[j] += significance(sums[j], squares[j], hops);
    }
  }
  return std::accumulate(columns_.begin(), columns_.end(), 0.0F);
}

bool Memory::watch(const Matrix<float>& gradient, const Matrix<float>& variance,
                   std::span<const float> persistence, float stream_persistence, std::size_t rank,
                   bool locked, bool coloured) noexcept {
  if (rank < 2) return false;
  const auto pairs = static_cast<float>(rank * (rank - 1));
  // Real sources stray from the model by a margin that more pairs do not average away: many sources are
  // seldom all independent.
  const float lean = (test_pairs(gradient, variance, persistence) / pairs - 1) /
                     (std::sqrt(3 / pairs) + kStray * std::sqrt(static_cast<float>(rank)));
  // A long memory has seen chance reach further, and has more to lose. True drift soon clears the higher bar.
  const float excess = lean - kLagThreshold - std::log2(std::max(hops_ / kCautiousFromHops, 1.0F));
  if (!(excess > 0)) return false;
  // A lag is drift if it outlasts the first cuts.
  if (locked && hops_ < (coloured ? kColouredDriftingShare : kDriftingShare) *
                            std::min(static_cast<float>(age_hops_), kLongestMemoryHops))
    velocity_.start();
  const float kept = std::exp(-std::min(kCutPerExcess * excess, kDeepestCut));
  shortest_ = kShortestMemoryHops * stream_persistence;
  hops_ = std::max(kept * hops_, std::min(hops_, shortest_));
  // That much of the evidence has now been acted on.
  const float left = std::sqrt(kept);
  sums_.fill([&](std::size_t i, std::size_t j) { return left * sums_[i][j]; });
  return true;
}

bool Memory::spent() const noexcept { return hops_ <= shortest_; }

std::uint64_t Memory::span_hops() const noexcept {
  return std::min(static_cast<std::uint64_t>(std::ceil(hops_ / kMemoryGrowth)), age_hops_);
}

void Memory::lead(Matrix<float>& step, std::span<const float> heard) noexcept {
  velocity_.lead(step, heard, std::max(hops_, kShortestMemoryHops));
}

void Memory::serialize(Archive& evidence, Archive* scratch) {
  double frames = static_cast<double>(hops_) * kHopFrames;
  std::uint64_t age_frames = age_hops_ * kHopFrames;
  evidence.within(frames, 0, 0x1p64);
  evidence(age_frames);
  hops_ = std::min(static_cast<float>(frames / kHopFrames), kLongestMemoryHops);
  age_hops_ = age_frames / kHopFrames;
  if (scratch != nullptr) (*scratch)(sums_, squares_, velocity_);
}

}  // namespace gaussline
