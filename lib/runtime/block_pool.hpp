#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/snapshots.hpp"

namespace gaussline {

/// Interleaved blocks, one for each slot.
class BlockPool : public SlotPool {
 public:
  struct Label {
    std::size_t frames = 0;
    std::uint64_t first_frame = 0;
  };

  BlockPool(std::size_t blocks, std::size_t block_frames, std::size_t channels)
      : SlotPool(blocks),
        channels_(channels),
        block_samples_(block_frames * channels),
        samples_(blocks * block_samples_),
        labels_(blocks) {}

  Label& label(std::size_t slot) noexcept { return labels_[slot]; }
  OutputView view(std::size_t slot) noexcept {
    return interleaved(samples_.data() + slot * block_samples_, labels_[slot].frames, channels_);
  }

 private:
  std::size_t channels_;
  std::size_t block_samples_;
  std::vector<float> samples_;
  std::vector<Label> labels_;
};

}  // namespace gaussline
