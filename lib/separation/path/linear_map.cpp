#include "separation/path/linear_map.hpp"

#include <algorithm>
#include <utility>

#include "base/strided.hpp"
#include "dsp/input_screen.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// The old map's part in a frame that is `left` from the end of the fade.
float faded(int left, float weight_step, float lag) { return static_cast<float>(left) * weight_step * lag; }

}  // namespace

LinearMap::LinearMap(std::size_t channels)
    : matrix_(channels, channels),
      origin_(channels),
      lag_(channels, channels),
      lag_offset_(channels),
      centred_(channels, kHopFrames),
      mapped_(channels, kHopFrames),
      lagging_(channels, kHopFrames),
      shift_(1, channels),
      matrix_columns_(channels, channels),
      lag_columns_(channels, channels),
      centred_frames_(kFewFrames, channels),
      mapped_frames_(kFewFrames, channels),
      lagging_frames_(kFewFrames, channels) {}

void LinearMap::reset() noexcept {
  matrix_.clear();
  lag_.clear();
  std::ranges::fill(origin_, 0.0F);
  std::ranges::fill(lag_offset_, 0.0F);
  transposed_ = false;
  fade_frames_ = 1;
  fade_left_ = 0;
}

void LinearMap::fade_to(const Matrix<float>& matrix, std::span<const double> origin,
                        std::size_t fade_frames) noexcept {
  const std::size_t channels = origin_.size();
  for (std::size_t c = 0; c < channels; ++c) {
    shift_[0][c] = static_cast<float>(origin[c]) - origin_[c];
    origin_[c] = static_cast<float>(origin[c]);
  }
  // The fade starts from what is being heard, which may be part way through the last one.
  const float weight = static_cast<float>(fade_left_) / static_cast<float>(fade_frames_);
  const auto carried = [weight](float lag) { return weight > 0 ? weight * lag : 0; };
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    float* const lag = lag_[i];
    float* const now = matrix_[i];
    const float* const next = matrix[i];
    for (std::size_t c = 0; c < channels; ++c) lag[c] = now[c] + carried(lag[c]);
    lag_offset_[i] = carried(lag_offset_[i]) + kernels().dot(lag, shift_[0], round_up(channels, kPadding));
    for (std::size_t c = 0; c < channels; ++c) lag[c] -= next[c];
    std::copy_n(next, channels, now);
  }
  fade_frames_ = fade_frames + 1;
  fade_left_ = fade_frames;
  transposed_ = false;
}

OutputView LinearMap::apply(Rows<const float> in, std::size_t frames, std::size_t outputs,
                            std::uint64_t& missing) noexcept {
  const OutputView y = goes_by_frames(frames, origin_.size()) ? across_frames(in, frames, outputs, missing)
                                                              : along_channels(in, frames, outputs, missing);
  fade_left_ -= std::min(frames, fade_left_);
  return y;
}

OutputView LinearMap::along_channels(Rows<const float> in, std::size_t frames, std::size_t outputs,
                                     std::uint64_t& missing) noexcept {
  const Kernels& k = kernels();
  const std::size_t channels = origin_.size();
  const auto fading = static_cast<int>(std::min(frames, fade_left_));
  const auto left = static_cast<int>(fade_left_);
  const float weight_step = 1 / static_cast<float>(fade_frames_);
  for (std::size_t c = 0; c < channels; ++c) missing += k.centre(in[c], origin_[c], centred_[c], frames);
  k.floats.multiply(mapped_, matrix_, centred_, outputs, channels, frames);
  if (fading > 0) k.floats.multiply(lagging_, lag_, centred_, outputs, channels, fading);
  for (std::size_t i = 0; i < outputs; ++i) {
    float* const y = mapped_[i];
    const float* const lag = lagging_[i];
    const float offset = lag_offset_[i];
    for (int t = 0; t < fading; ++t) y[t] += faded(left - t, weight_step, lag[t] + offset);
    k.centre(y, 0, y, frames);  // a huge sample can overflow the product
  }
  return view_of<float>(mapped_, frames, outputs);
}

OutputView LinearMap::across_frames(Rows<const float> in, std::size_t frames, std::size_t outputs,
                                    std::uint64_t& missing) noexcept {
  if (!std::exchange(transposed_, true)) {
    matrix_columns_.fill([&](std::size_t c, std::size_t i) { return matrix_[i][c]; });
    lag_columns_.fill([&](std::size_t c, std::size_t i) { return lag_[i][c]; });
  }
  const Kernels& k = kernels();
  const std::size_t channels = origin_.size();
  const std::size_t fading = std::min(frames, fade_left_);
  for (std::size_t t = 0; t < frames; ++t) {
    float* const x = centred_frames_[t];
    for (std::size_t c = 0; c < channels; ++c) x[c] = in[c][t] - origin_[c];
    missing += k.centre(x, 0, x, channels);
  }
  k.floats.multiply(mapped_frames_, centred_frames_, matrix_columns_, frames, channels, outputs);
  if (fading > 0)
    k.floats.multiply(lagging_frames_, centred_frames_, lag_columns_, fading, channels, outputs);
  for (std::size_t t = 0; t < frames; ++t) {
    float* const y = mapped_frames_[t];
    if (t < fading) {
      const auto left = static_cast<int>(fade_left_ - t);
      const float weight_step = 1 / static_cast<float>(fade_frames_);
      const float* const lag = lagging_frames_[t];
      for (std::size_t i = 0; i < outputs; ++i) y[i] += faded(left, weight_step, lag[i] + lag_offset_[i]);
    }
    k.centre(y, 0, y, outputs);
  }
  const Rows<float> y = mapped_frames_;
  return {y.data, frames, outputs, y.stride, 1};
}

void LinearMap::serialize(Archive& archive) {
  archive(matrix_, origin_, lag_, lag_offset_);
  transposed_ = false;
  archive.within(fade_frames_, 1, kMaxWindowFrames);
  archive.within(fade_left_, 0, fade_frames_);
}

}  // namespace gaussline
