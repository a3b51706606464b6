// Lays a run of frames out in rows: the channels, then their copies one tap earlier, and so on. What came
// before the stream is missing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "density/layer.hpp"
#include "gaussline/frames.hpp"
#include "kernels/copy_block.hpp"
#include "state/archive.hpp"

namespace gaussline::joint {

/// In the first `channels` rows.
inline std::size_t count_missing(Rows<const float> x, std::size_t channels, std::size_t count) noexcept {
  std::uint32_t missing = 0;
  for (std::size_t c = 0; c < channels; ++c) {
    for (const float sample : std::span(x[c], count)) missing += std::isfinite(sample) ? 0 : 1;
  }
  return missing;
}

class TapLine {
 public:
  TapLine(std::size_t channels, std::size_t taps, std::size_t spacing_frames)
      : taps_(taps),
        spacing_frames_(spacing_frames),
        past_(channels, taps == 1 ? 0 : (taps - 1) * spacing_frames + kRun),
        rows_(channels * taps, kRun) {
    reset();
  }

  void reset() noexcept {
    past_.fill([](std::size_t, std::size_t) { return std::numeric_limits<float>::quiet_NaN(); });
    head_ = 0;
  }

  /// The rows hold until the next call.
  Matrix<float>& push(InputView in) noexcept {
    const std::size_t count = in.frames();
    copy_block(in, view_of<float>(rows_, count, in.channels()));
    if (taps_ == 1) return rows_;
    const std::size_t length = past_.columns();
    for (std::size_t c = 0; c < in.channels(); ++c) {
      const std::size_t to_end = std::min(count, length - head_);
      std::copy_n(rows_[c], to_end, past_[c] + head_);
      std::copy_n(rows_[c] + to_end, count - to_end, past_[c]);
      for (std::size_t tap = 1; tap < taps_; ++tap) {
        const std::size_t first = (head_ + length - tap * spacing_frames_) % length;
        const std::size_t unwrapped = std::min(count, length - first);
        float* const rest = std::copy_n(past_[c] + first, unwrapped, rows_[tap * in.channels() + c]);
        std::copy_n(past_[c], count - unwrapped, rest);
      }
    }
    head_ = (head_ + count) % length;
    return rows_;
  }

  void serialize(Archive& archive) {
    archive.within(head_, 0, std::max<std::size_t>(past_.columns(), 1) - 1);
    archive(past_);
  }

 private:
  std::size_t taps_;
  std::size_t spacing_frames_;
  Matrix<float> past_;
  std::size_t head_ = 0;
  Matrix<float> rows_;
};

}  // namespace gaussline::joint
