// Pairs new components with old ones, so that outputs keep their order and sign.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "base/matrix.hpp"

namespace gaussline {

/// `likeness[slot][candidate]` is square. Pairs the most alike first, and ties in index order, so that
/// slot `slots[k]` takes candidate `candidates[k]`. O(size^3 / 3).
inline void match_greedily(const Matrix<double>& likeness, std::vector<std::size_t>& slots,
                           std::vector<std::size_t>& candidates) noexcept {
  std::iota(slots.begin(), slots.end(), 0);
  std::iota(candidates.begin(), candidates.end(), 0);
  for (std::ptrdiff_t paired = 0; paired < std::ssize(slots); ++paired) {
    auto best_slot = slots.begin() + paired;
    auto best_candidate = candidates.begin() + paired;
    double best = 0;
    for (auto slot = slots.begin() + paired; slot != slots.end(); ++slot) {
      for (auto candidate = candidates.begin() + paired; candidate != candidates.end(); ++candidate) {
        const double size = std::abs(likeness[*slot][*candidate]);
        if (!(size > best)) continue;
        best = size;
        best_slot = slot;
        best_candidate = candidate;
      }
    }
    std::rotate(slots.begin() + paired, best_slot, best_slot + 1);
    std::rotate(candidates.begin() + paired, best_candidate, best_candidate + 1);
  }
}

}  // namespace gaussline
