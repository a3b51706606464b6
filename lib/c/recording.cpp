#include "c/stage.hpp"

struct gaussline_recording {
  static constexpr const char* kName = "the recording";

  explicit gaussline_recording(const gaussline_stage* separator)
      : stage(separator), recording(gaussline::c::as<gaussline::Separator>(separator)) {}

  [[nodiscard]] gaussline::RecordingSeparator& value() noexcept { return recording; }
  [[nodiscard]] const gaussline::RecordingSeparator& value() const noexcept { return recording; }
  bool process(auto in, auto out) noexcept { return recording.apply(in, out); }
  [[nodiscard]] gaussline::c::BlockShape shape(std::size_t outputs) const noexcept {
    return stage->shape(outputs);
  }

  const gaussline_stage* stage;
  gaussline::RecordingSeparator recording;
};

namespace gaussline::c {
namespace {

gaussline_result learn_recording(gaussline_recording* handle, const auto* in, std::size_t channels,
                                 std::size_t frames) noexcept {
  return guarded([&] {
    RecordingSeparator& recording = value_of(handle);
    recording.learn(block_of(in, channels, frames, value_of(handle->stage).input_channels()));
  });
}

}  // namespace

extern "C" {

gaussline_result gaussline_recording_create(gaussline_stage* separator, gaussline_recording** recording) {
  return create(recording, [&] { return separator; });
}

gaussline_result gaussline_recording_remove(gaussline_recording* recording, const size_t* outputs,
                                            size_t count) {
  return guarded([&] { value_of(recording).remove(array(outputs, count, "the array of outputs")); });
}

gaussline_result gaussline_recording_learn(gaussline_recording* recording, const float* in, size_t channels,
                                           size_t frames) {
  return learn_recording(recording, in, channels, frames);
}

gaussline_result gaussline_recording_learn_doubles(gaussline_recording* recording, const double* in,
                                                   size_t channels, size_t frames) {
  return learn_recording(recording, in, channels, frames);
}

gaussline_result gaussline_recording_finish(gaussline_recording* recording, size_t passes) {
  return guarded([&] { value_of(recording).finish(passes); });
}

gaussline_result gaussline_recording_apply(gaussline_recording* recording, const float* in,
                                           size_t input_channels, float* out, size_t output_channels,
                                           size_t frames) {
  return process_block(recording, in, input_channels, out, output_channels, frames);
}

gaussline_result gaussline_recording_apply_doubles(gaussline_recording* recording, const double* in,
                                                   size_t input_channels, double* out, size_t output_channels,
                                                   size_t frames) {
  return process_block(recording, in, input_channels, out, output_channels, frames);
}

gaussline_result gaussline_recording_get_status(const gaussline_recording* recording,
                                                gaussline_recording_status* status) {
  return guarded([&] {
    const RecordingSeparator& finished = value_of(recording);
    given(status, "the status") = {.steady = finished.steady(), .jumps = finished.jumps().size()};
  });
}

gaussline_result gaussline_recording_jumps(const gaussline_recording* recording, uint64_t* frames,
                                           size_t count) {
  return guarded([&] { copy_out(value_of(recording).jumps(), frames, count); });
}

void gaussline_recording_destroy(gaussline_recording* recording) { delete recording; }
}

}  // namespace gaussline::c
