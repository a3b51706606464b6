#include "separation/linear_map.hpp"

#include <algorithm>
#include <cmath>

#include "base/strided.hpp"
#include "kernels/products.hpp"
#include "separation/input_screen.hpp"

namespace gaussline {

LinearMap::LinearMap(std::size_t channels)
    : matrix_(channels, channels),
      origin_(channels),
      lag_(channels, channels),
      lag_offset_(channels),
      centred_(channels, kHopFrames),
      mapped_(channels, kHopFrames),
      lagging_(channels, kHopFrames),
      shift_(1, channels) {}

void LinearMap::reset(bool add_input) noexcept {
  matrix_.clear();
  lag_.clear();
  std::ranges::fill(origin_, 0.0F);
  std::ranges::fill(lag_offset_, 0.0F);
  add_input_ = add_input;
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
}

std::size_t LinearMap::apply(Rows<const float> in, OutputView out) noexcept {
  const Kernels& k = kernels();
  const std::size_t frames = out.frames();
  std::size_t missing = 0;
  for (std::size_t c = 0; c < origin_.size(); ++c)
    missing += k.centre(in[c], origin_[c], centred_[c], frames);
  k.floats.multiply(mapped_, matrix_, centred_, out.channels(), origin_.size(), frames);
  if (fade_left_ > 0) add_fade(out.channels(), std::min(frames, fade_left_));
  for (std::size_t i = 0; i < out.channels(); ++i) {
    float* const y = mapped_[i];
    if (add_input_) {
      const float* const x = in[i];
      const float origin = origin_[i];
      for (std::size_t t = 0; t < frames; ++t) y[t] += std::isfinite(x[t]) ? x[t] : origin;
    }
    k.centre(y, 0, y, frames);  // a huge sample can overflow the product
    copy_strided(y, 1, out.channel(i), out.frame_stride(), frames);
  }
  return missing;
}

void LinearMap::add_fade(std::size_t outputs, std::size_t frames) noexcept {
  products<float>().multiply(lagging_, lag_, centred_, outputs, origin_.size(), frames);
  const float weight_step = 1 / static_cast<float>(fade_frames_);
  const auto left = static_cast<int>(fade_left_);
  for (std::size_t i = 0; i < outputs; ++i) {
    float* const y = mapped_[i];
    const float* const lag = lagging_[i];
    const float offset = lag_offset_[i];
    for (int t = 0; t < static_cast<int>(frames); ++t) {
      y[t] += static_cast<float>(left - t) * weight_step * (lag[t] + offset);
    }
  }
  fade_left_ -= frames;
}

void LinearMap::serialize(Archive& archive) {
  archive(matrix_, origin_, add_input_, lag_, lag_offset_);
  archive.within(fade_frames_, 1, kMaxWindowFrames);
  archive.within(fade_left_, 0, fade_frames_);
}

}  // namespace gaussline
