// Views of a block of samples. A frame is one sample from each channel.
#pragma once

#include <complex>
#include <cstddef>
#include <ranges>
#include <type_traits>

namespace gaussline {

/// Frames x channels in memory that the caller owns. Make one with `interleaved` or `planar`.
template <class Sample>
class FrameView {
 public:
  /// Sample (t, c) is `data[t * frame_stride + c * channel_stride]`.
  constexpr FrameView(Sample* data, std::size_t frames, std::size_t channels, std::size_t frame_stride,
                      std::size_t channel_stride) noexcept
      : data_(data),
        frames_(frames),
        channels_(channels),
        frame_stride_(frame_stride),
        channel_stride_(channel_stride) {}

  /// Sample (t, c) is `planes[c][t]`.
  constexpr FrameView(Sample* const* planes, std::size_t frames, std::size_t channels) noexcept
      : planes_(planes), frames_(frames), channels_(channels) {}

  /// A writable view is also a readable one.
  template <class Writable>
  requires(!std::is_const_v<Writable> && std::is_same_v<const Writable, Sample>) constexpr FrameView(
      const FrameView<Writable>& other) noexcept
      : data_(other.data_),
        planes_(other.planes_),
        first_(other.first_),
        frames_(other.frames_),
        channels_(other.channels_),
        frame_stride_(other.frame_stride_),
        channel_stride_(other.channel_stride_) {}

  [[nodiscard]] constexpr std::size_t frames() const noexcept { return frames_; }
  [[nodiscard]] constexpr std::size_t channels() const noexcept { return channels_; }
  [[nodiscard]] constexpr std::size_t frame_stride() const noexcept { return frame_stride_; }
  /// 0 if each channel has a buffer of its own.
  [[nodiscard]] constexpr std::size_t channel_stride() const noexcept { return channel_stride_; }

  /// A channel's first sample; the others follow `frame_stride()` apart.
  [[nodiscard]] constexpr Sample* channel(std::size_t index) const noexcept {
    return (planes_ != nullptr ? planes_[index] : data_ + index * channel_stride_) + first_ * frame_stride_;
  }

  constexpr Sample& operator()(std::size_t frame, std::size_t index) const noexcept {
    return channel(index)[frame * frame_stride_];
  }

  /// The `count` frames from `first` on.
  [[nodiscard]] constexpr FrameView slice(std::size_t first, std::size_t count) const noexcept {
    FrameView part = *this;
    part.first_ += first;
    part.frames_ = count;
    return part;
  }

 private:
  template <class>
  friend class FrameView;

  Sample* data_ = nullptr;
  Sample* const* planes_ = nullptr;
  std::size_t first_ = 0;
  std::size_t frames_;
  std::size_t channels_;
  std::size_t frame_stride_ = 1;
  std::size_t channel_stride_ = 0;
};

using InputView = FrameView<const float>;
using OutputView = FrameView<float>;
using DoubleInputView = FrameView<const double>;
using DoubleOutputView = FrameView<double>;

/// One frame after another.
template <class Sample>
constexpr FrameView<Sample> interleaved(Sample* data, std::size_t frames, std::size_t channels) noexcept {
  return {data, frames, channels, channels, 1};
}

/// Complex samples, seen as twice as many channels: each signal's I, then its Q.
inline OutputView interleaved(std::complex<float>* data, std::size_t frames, std::size_t signals) noexcept {
  return interleaved(reinterpret_cast<float*>(data), frames, 2 * signals);
}

inline InputView interleaved(const std::complex<float>* data, std::size_t frames,
                             std::size_t signals) noexcept {
  return interleaved(reinterpret_cast<const float*>(data), frames, 2 * signals);
}

/// One channel after another.
template <class Sample>
constexpr FrameView<Sample> planar(Sample* data, std::size_t frames, std::size_t channels) noexcept {
  return {data, frames, channels, 1, frames};
}

/// A buffer for each channel, as audio hosts hand them over.
template <class Sample>
constexpr FrameView<Sample> planes(Sample* const* buffers, std::size_t frames,
                                   std::size_t channels) noexcept {
  return {buffers, frames, channels};
}

/// The whole of a vector, array or span.
constexpr auto interleaved(std::ranges::contiguous_range auto& samples, std::size_t channels) noexcept {
  return interleaved(std::ranges::data(samples), channels == 0 ? 0 : std::ranges::size(samples) / channels,
                     channels);
}

constexpr auto planar(std::ranges::contiguous_range auto& samples, std::size_t channels) noexcept {
  return planar(std::ranges::data(samples), channels == 0 ? 0 : std::ranges::size(samples) / channels,
                channels);
}

}  // namespace gaussline
