// Blocks of samples from C. A handle that takes them has `shape(outputs)` and `process(in, out)`.
#pragma once

#include "c/boundary.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::c {

struct BlockShape {
  std::size_t inputs = 0;
  std::size_t outputs = 0;

  bool operator==(const BlockShape&) const = default;
};

// These refuse without allocating, since they are on the real-time path.
gaussline_result fail_for_null(const char* name) noexcept;
gaussline_result fail_for_shape(const char* name, BlockShape wanted, BlockShape shape) noexcept;

template <class Sample, class Handle>
gaussline_result check_shape(const Handle* handle, BlockShape shape, std::size_t frames) noexcept {
  if (handle == nullptr) return fail_for_null(Handle::kName);
  if (const BlockShape wanted = handle->shape(shape.outputs); shape != wanted)
    return fail_for_shape(Handle::kName, wanted, shape);
  if (frames > PTRDIFF_MAX / sizeof(Sample) / std::max(shape.inputs, shape.outputs))
    return fail(GAUSSLINE_WRONG_SHAPE, "no buffer can hold that many frames");
  return GAUSSLINE_OK;
}

/// For interleaved buffers.
template <class Sample>
gaussline_result check_block(const auto* handle, const Sample* in, std::size_t inputs, const Sample* out,
                             std::size_t outputs, std::size_t frames) noexcept {
  const gaussline_result shape = check_shape<Sample>(handle, {inputs, outputs}, frames);
  if (shape != GAUSSLINE_OK || frames == 0) return shape;
  if (in == nullptr || out == nullptr) return fail_for_null("a buffer");
  const std::less before;
  const bool overlap = before(in, out + frames * outputs) && before(out, in + frames * inputs);
  if (overlap && (in != out || outputs > inputs))
    return fail(GAUSSLINE_BAD_ARGUMENT, "the output would overwrite input that is still needed");
  return GAUSSLINE_OK;
}

gaussline_result process_views(auto& handle, auto in, auto out) noexcept {
  return handle.process(in, out) ? GAUSSLINE_OK
                                 : fail(GAUSSLINE_WRONG_SHAPE, "the block has the wrong shape");
}

template <class Sample>
gaussline_result process_block(auto* handle, const Sample* in, std::size_t inputs, Sample* out,
                               std::size_t outputs, std::size_t frames) noexcept {
  const gaussline_result block = check_block(handle, in, inputs, out, outputs, frames);
  if (block != GAUSSLINE_OK || frames == 0) return block;
  return process_views(*handle, interleaved(in, frames, inputs), interleaved(out, frames, outputs));
}

gaussline_result process_planes(auto* handle, const float* const* in, std::size_t inputs, float* const* out,
                                std::size_t outputs, std::size_t frames) noexcept {
  const gaussline_result shape = check_shape<float>(handle, {inputs, outputs}, frames);
  if (shape != GAUSSLINE_OK || frames == 0) return shape;
  const auto has_null = [](const auto* buffers, std::size_t count) {
    return buffers == nullptr || std::find(buffers, buffers + count, nullptr) != buffers + count;
  };
  if (has_null(in, inputs) || has_null(out, outputs)) return fail_for_null("a buffer");
  return process_views(*handle, planes(in, frames, inputs), planes(out, frames, outputs));
}

/// One interleaved buffer. It throws a Refusal.
template <class Sample>
FrameView<Sample> block_of(Sample* samples, std::size_t channels, std::size_t frames, std::size_t wanted) {
  if (channels != wanted || frames > PTRDIFF_MAX / wanted) {
    throw Refusal(GAUSSLINE_WRONG_SHAPE,
                  "the frames must have " + std::to_string(wanted) + " columns, and fit in memory");
  }
  return interleaved(array(samples, frames * channels, "a buffer").data(), frames, channels);
}

}  // namespace gaussline::c
