// An even sample of a stream of any length, in bounded memory: one frame from each run of `stride`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/even_sample.hpp"
#include "gaussline/frames.hpp"

namespace gaussline {

class FrameSample {
 public:
  explicit FrameSample(std::size_t channels)
      : channels_(channels), capacity_(2 * std::min<std::size_t>(1 << 16, (1 << 21) / channels)) {}

  void add(InputView in) {
    for (const std::uint64_t end = seen_ + in.frames(); next_ < end;) {
      for (std::size_t c = 0; c < channels_; ++c) samples_.push_back(in(next_ - seen_, c));
      if (size() == capacity_) thin();
      next_ = even_place(size(), 1, stride_);
    }
    seen_ += in.frames();
  }

  /// The frames so far become missing ones.
  void blank() noexcept { std::ranges::fill(samples_, std::numeric_limits<float>::quiet_NaN()); }

  [[nodiscard]] std::uint64_t stride() const noexcept { return stride_; }
  [[nodiscard]] std::size_t size() const noexcept { return samples_.size() / channels_; }
  /// The frame that stands for those from `index * stride()` on.
  [[nodiscard]] const float* operator[](std::size_t index) const noexcept {
    return &samples_[index * channels_];
  }

 private:
  void thin() {
    for (std::size_t k = 0; k < capacity_ / 2; ++k) {
      const float* const kept = (*this)[even_place(k, 1, 2)];
      for (std::size_t c = 0; c < channels_; ++c) samples_[k * channels_ + c] = kept[c];
    }
    samples_.resize(samples_.size() / 2);
    stride_ *= 2;
  }

  std::size_t channels_;
  std::size_t capacity_;
  std::vector<float> samples_;
  std::uint64_t stride_ = 1;
  std::uint64_t seen_ = 0;
  std::uint64_t next_ = 0;
};

}  // namespace gaussline
