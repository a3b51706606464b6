// Moves a block between a user's layout and plain rows.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/strided.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {

/// The views have one shape and do not overlap.
inline void copy_block(const InputView& from, const OutputView& to) noexcept {
  if (from.frames() == 1) {
    for (std::size_t c = 0; c < from.channels(); ++c) *to.channel(c) = *from.channel(c);
    return;
  }
  if (std::min(from.frames(), from.channels()) >= 4) {
    if (from.channel_stride() == 1 && to.frame_stride() == 1 && to.channel_stride() > 0) {
      return kernels().transpose({from.channel(0), from.frame_stride()}, {to.channel(0), to.channel_stride()},
                                 from.frames(), from.channels());
    }
    if (to.channel_stride() == 1 && from.frame_stride() == 1 && from.channel_stride() > 0) {
      return kernels().transpose({from.channel(0), from.channel_stride()}, {to.channel(0), to.frame_stride()},
                                 from.channels(), from.frames());
    }
  }
  for (std::size_t c = 0; c < from.channels(); ++c)
    copy_strided(from.channel(c), from.frame_stride(), to.channel(c), to.frame_stride(), from.frames());
}

}  // namespace gaussline
