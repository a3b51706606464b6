// Files hold interleaved frames; callers' views may have any layout.
#pragma once

#include "gaussline/frames.hpp"

namespace gaussline::io {

inline bool is_interleaved(InputView view) {
  for (std::size_t channel = 1; channel < view.channels(); ++channel) {
    if (view.channel(channel) != view.channel(channel - 1) + 1) return false;
  }
  return view.frame_stride() == view.channels();
}

template <class From, class To>
void copy_frames(FrameView<From> from, FrameView<To> to) {
  for (std::size_t channel = 0; channel < from.channels(); ++channel) {
    const From* source = from.channel(channel);
    To* target = to.channel(channel);
    for (std::size_t frame = 0; frame < from.frames(); ++frame) {
      target[frame * to.frame_stride()] = static_cast<To>(source[frame * from.frame_stride()]);
    }
  }
}

}  // namespace gaussline::io
