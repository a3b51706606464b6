// Moves one channel between a user's layout and a plain row.
#pragma once

#include <algorithm>
#include <cstddef>

namespace gaussline {

inline void copy_strided(const float* from, std::size_t from_stride, float* to, std::size_t to_stride,
                         std::size_t count) noexcept {
  if (from_stride == 1 && to_stride == 1 && count > 4) {
    std::copy_n(from, count, to);
    return;
  }
#pragma GCC unroll 4
  for (std::size_t t = 0; t < count; ++t) to[t * to_stride] = from[t * from_stride];
}

}  // namespace gaussline
