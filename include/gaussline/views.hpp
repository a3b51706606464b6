// Small operations on views of frames. None of them allocates.
#pragma once

#include <algorithm>
#include <cstddef>

#include "gaussline/frames.hpp"

namespace gaussline {

/// `count` neighbouring channels of an interleaved block.
template <class Sample>
constexpr FrameView<Sample> channel_range(FrameView<Sample> block, std::size_t first,
                                          std::size_t count) noexcept {
  return {block.channel(first), block.frames(), count, block.frame_stride(), 1};
}

/// Whether the samples are interleaved with nothing between the frames.
constexpr bool is_packed(InputView view) noexcept {
  return view.frame_stride() == view.channels() &&
         (view.channels() < 2 || view.channel(1) == view.channel(0) + 1);
}

/// The views have one shape and do not overlap.
inline void copy_frames(InputView from, OutputView to) noexcept {
  if (is_packed(from) && is_packed(to)) {
    std::copy_n(from.channel(0), from.frames() * from.channels(), to.channel(0));
    return;
  }
  for (std::size_t channel = 0; channel < from.channels(); ++channel) {
    for (std::size_t frame = 0; frame < from.frames(); ++frame) to(frame, channel) = from(frame, channel);
  }
}

inline void fill_frames(OutputView view, float value) noexcept {
  for (std::size_t channel = 0; channel < view.channels(); ++channel) {
    for (std::size_t frame = 0; frame < view.frames(); ++frame) view(frame, channel) = value;
  }
}

}  // namespace gaussline
