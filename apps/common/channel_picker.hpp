#pragma once

#include <cstddef>
#include <utility>

#include "block_buffer.hpp"
#include "channel_list.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::cli {

/// The first `count` channels of an interleaved block.
template <class Sample>
FrameView<Sample> leading_channels(FrameView<Sample> block, std::size_t count) noexcept {
  return {block.channel(0), block.frames(), count, block.frame_stride(), 1};
}

/// Takes the listed channels from blocks. It copies nothing if the list is all of them, in order.
class ChannelPicker {
 public:
  ChannelPicker(ChannelList list, std::size_t from_channels)
      : list_(std::move(list)), takes_all_(list_ == first_channels(from_channels)) {}

  /// The result lasts until the next call.
  template <class Sample>
  FrameView<Sample> operator()(FrameView<Sample> block) {
    if (takes_all_) return block;
    const auto picked = buffer_.room<Sample>(block.frames(), list_.size());
    Sample* sample = picked.channel(0);
    for (std::size_t frame = 0; frame < block.frames(); ++frame) {
      for (const std::size_t channel : list_) *sample++ = block(frame, channel);
    }
    return picked;
  }

  [[nodiscard]] bool takes_all() const noexcept { return takes_all_; }

 private:
  ChannelList list_;
  bool takes_all_;
  BlockBuffer buffer_;
};

}  // namespace gaussline::cli
