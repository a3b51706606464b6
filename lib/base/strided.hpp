// Moves samples between a user's layout and plain rows.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/matrix.hpp"
#include "gaussline/frames.hpp"

namespace gaussline {

/// The most frames that are worth taking one at a time.
inline constexpr std::size_t kFewFrames = 3;

/// Vectors lie along each channel, unless a block is so short that they are fuller across each frame.
constexpr bool goes_by_frames(std::size_t frames, std::size_t channels) noexcept {
  return frames <= kFewFrames && frames < channels;
}

inline void copy_strided(const float* from, std::size_t from_stride, float* to, std::size_t to_stride,
                         std::size_t count) noexcept {
  if (from_stride == 1 && to_stride == 1 && count > 4) {
    std::copy_n(from, count, to);
    return;
  }
#pragma GCC unroll 4
  for (std::size_t t = 0; t < count; ++t) to[t * to_stride] = from[t * from_stride];
}

/// Rows of channels, as frames.
template <class Sample>
FrameView<Sample> view_of(Rows<Sample> rows, std::size_t frames, std::size_t channels) noexcept {
  return {rows.data, frames, channels, 1, rows.stride};
}

}  // namespace gaussline
