#include "separation/tracking/change_monitor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gaussline {

ChangeMonitor::ChangeMonitor(std::size_t outputs, float memory_hops)
    : keep_(1 - 1 / memory_hops),
      sums_(outputs, outputs),
      squares_(outputs, outputs),
      ones_(outputs, 1),
      ratios_(outputs) {}

void ChangeMonitor::reset() noexcept {
  sums_.clear();
  squares_.clear();
}

float ChangeMonitor::observe(const Matrix<float>& gradient, std::size_t rank,
                             std::span<const float> counted) noexcept {
  if (rank < 2) return 0;
  if (counted.empty()) counted = ones_;
  const float keep = keep_;
  std::ranges::fill(ratios_, 0.0F);
  float* const ratios = ratios_.data();
  for (std::size_t i = 0; i < ratios_.size(); ++i) {
    float* const sums = sums_[i];
    float* const squares = squares_[i];
    const float* const g = gradient[i];
    const float own = counted[i];
    for (std::size_t j = 0; j < ratios_.size(); ++j) {
      const float weight = own * counted[j];
      const float kept = 1 - weight * (1 - keep);
      const float pull = g[j];
      const float carried = kept * sums[j] + weight * pull;
      const float sum = pull != 0 ? carried : 0;  // a paused pair has no say
      const float square = kept * kept * squares[j] + weight * pull * pull;
      sums[j] = sum;
      squares[j] = square;
      ratios[j] += weight * sum * sum / (square + std::numeric_limits<float>::min());
    }
  }
  const auto pairs = static_cast<float>(rank * (rank - 1));
  const float ratio = std::accumulate(ratios_.begin(), ratios_.end(), 0.0F) / pairs;
  // Real sources stray from the model by a margin that more pairs do not average away.
  return (ratio - 1) / (std::sqrt(3 / pairs) + 0.1F);
}

}  // namespace gaussline
