#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "channel_list.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::cli {

/// The first `count` channels of an interleaved block.
inline OutputView leading_channels(OutputView block, std::size_t count) noexcept {
  return {block.channel(0), block.frames(), count, block.frame_stride(), 1};
}

/// Takes the listed channels from blocks. It copies nothing if the list is all of them, in order.
class ChannelPicker {
 public:
  ChannelPicker(ChannelList list, std::size_t from_channels)
      : list_(std::move(list)), takes_all_(list_ == first_channels(from_channels)) {}

  /// The result lasts until the next call.
  OutputView operator()(OutputView block) {
    if (takes_all_) return block;
    samples_.resize(block.frames() * list_.size());
    float* sample = samples_.data();
    for (std::size_t frame = 0; frame < block.frames(); ++frame) {
      for (const std::size_t channel : list_) *sample++ = block(frame, channel);
    }
    return interleaved(samples_, list_.size());
  }

  [[nodiscard]] bool takes_all() const noexcept { return takes_all_; }

 private:
  ChannelList list_;
  bool takes_all_;
  std::vector<float> samples_;
};

}  // namespace gaussline::cli
