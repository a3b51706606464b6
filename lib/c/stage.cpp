// The verbs that all stages share.
#include "c/stage.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace gaussline::c {
namespace {

using AnyStage = decltype(gaussline_stage::any);

std::size_t inputs_of(const gaussline_stage& handle) {
  return std::visit([](const auto& stage) { return stage.config().channels; }, handle.any);
}

std::size_t outputs_of_stage(const auto& stage) { return stage.config().channels; }
std::size_t outputs_of_stage(const Separator& stage) { return stage.output_channels(); }
std::size_t outputs_of_stage(const Density& /*stage*/) { return Density::kFirstBlame; }
std::size_t outputs_of_stage(const Classifier& stage) { return stage.config().labels.size(); }

std::size_t outputs_of(const gaussline_stage& handle) {
  return std::visit([](const auto& stage) { return outputs_of_stage(stage); }, handle.any);
}

gaussline_result check_shape(const gaussline_stage* stage, std::size_t inputs, std::size_t outputs,
                             std::size_t frames) {
  if (stage == nullptr) return fail(GAUSSLINE_NULL_POINTER, "the stage is null");
  const bool blames = std::holds_alternative<Density>(stage->any) && outputs == Density::kFirstBlame + inputs;
  if (inputs != inputs_of(*stage) || (outputs != outputs_of(*stage) && !blames)) {
    std::array<char, 128> message{};
    std::snprintf(message.data(), message.size(),
                  "the stage takes %zu channels and gives %zu, not %zu and %zu", inputs_of(*stage),
                  outputs_of(*stage), inputs, outputs);
    return fail(GAUSSLINE_WRONG_SHAPE, message.data());
  }
  if (frames > PTRDIFF_MAX / sizeof(float) / std::max(inputs, outputs))
    return fail(GAUSSLINE_WRONG_SHAPE, "no buffer can hold that many frames");
  return GAUSSLINE_OK;
}

bool has_null(const auto* planes, std::size_t count) noexcept {
  return planes == nullptr || std::find(planes, planes + count, nullptr) != planes + count;
}

gaussline_result process_views(gaussline_stage& handle, InputView in, OutputView out) {
  const bool done = std::visit([&](auto& stage) { return stage.process(in, out); }, handle.any);
  return done ? GAUSSLINE_OK : fail(GAUSSLINE_WRONG_SHAPE, "the stage cannot take a block of this shape");
}

gaussline_result on_any(auto* handle, auto action) noexcept {
  return guarded([&] { std::visit(action, given(handle, "the stage").any); });
}

template <std::size_t kKind = 0>
AnyStage load_kind(int kind, std::span<const std::byte> state) {
  if constexpr (kKind < std::variant_size_v<AnyStage>) {
    if (kind == kKind) return std::variant_alternative_t<kKind, AnyStage>::load(state);
    return load_kind<kKind + 1>(kind, state);
  }
  throw std::invalid_argument("unknown kind of stage");
}

}  // namespace

gaussline_result check_block(const gaussline_stage* stage, const float* in, std::size_t input_channels,
                             const float* out, std::size_t output_channels, std::size_t frames) {
  const gaussline_result shape = check_shape(stage, input_channels, output_channels, frames);
  if (shape != GAUSSLINE_OK || frames == 0) return shape;
  if (in == nullptr || out == nullptr) return fail(GAUSSLINE_NULL_POINTER, "a buffer is null");
  const std::less before;
  const bool overlap =
      before(in, out + frames * output_channels) && before(out, in + frames * input_channels);
  if (overlap && (in != out || output_channels > input_channels))
    return fail(GAUSSLINE_BAD_ARGUMENT, "the output would overwrite input that is still needed");
  return GAUSSLINE_OK;
}

extern "C" {

gaussline_result gaussline_process(gaussline_stage* stage, const float* in, size_t input_channels, float* out,
                                   size_t output_channels, size_t frames) {
  const gaussline_result block = check_block(stage, in, input_channels, out, output_channels, frames);
  if (block != GAUSSLINE_OK || frames == 0) return block;
  return process_views(*stage, interleaved(in, frames, input_channels),
                       interleaved(out, frames, output_channels));
}

gaussline_result gaussline_process_planes(gaussline_stage* stage, const float* const* in,
                                          size_t input_channels, float* const* out, size_t output_channels,
                                          size_t frames) {
  const gaussline_result shape = check_shape(stage, input_channels, output_channels, frames);
  if (shape != GAUSSLINE_OK || frames == 0) return shape;
  if (has_null(in, input_channels) || has_null(out, output_channels))
    return fail(GAUSSLINE_NULL_POINTER, "a buffer is null");
  return process_views(*stage, planes(in, frames, input_channels), planes(out, frames, output_channels));
}

gaussline_result gaussline_reset(gaussline_stage* stage) {
  return on_any(stage, [](auto& any) { any.reset(); });
}

gaussline_result gaussline_freeze(gaussline_stage* stage, bool frozen) {
  return on_any(stage, [&](auto& any) { any.freeze(frozen); });
}

gaussline_result gaussline_get_status(gaussline_stage* stage, gaussline_status* status) {
  return on_any(stage, [&](auto& any) {
    const auto& now = any.status();
    given(status, "the status") = {.input_channels = inputs_of(*stage),
                                   .output_channels = outputs_of(*stage),
                                   .frozen = now.frozen,
                                   .frames = now.counts.frames,
                                   .missing_samples = now.counts.missing_samples,
                                   .spikes = now.counts.spikes,
                                   .flat_samples = now.counts.flat_samples,
                                   .recoveries = now.counts.recoveries};
  });
}

gaussline_result gaussline_save(const gaussline_stage* stage, size_t* size, void** bytes) {
  return guarded([&] {
    given(bytes, "the place for the bytes") = nullptr;
    given(size, "the place for the size") = 0;
    const auto state = std::visit([](const auto& any) { return any.save(); }, given(stage, "the stage").any);
    *bytes = std::malloc(state.size());
    if (*bytes == nullptr) throw std::bad_alloc();
    std::ranges::copy(state, static_cast<std::byte*>(*bytes));
    *size = state.size();
  });
}

gaussline_result gaussline_load(int kind, const void* bytes, size_t size, gaussline_stage** stage) {
  return create(
      stage, [&] { return load_kind(kind, array(static_cast<const std::byte*>(bytes), size, "the state")); });
}

void gaussline_destroy(gaussline_stage* stage) { delete stage; }
}

}  // namespace gaussline::c
