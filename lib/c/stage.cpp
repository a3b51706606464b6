// The verbs that all stages share.
#include "c/stage.hpp"

namespace gaussline::c {
namespace {

gaussline_stage load_kind(int kind, std::span<const std::byte> state) {
  if (kind == GAUSSLINE_GAUSSIANIZER) return gaussline_stage(Gaussianizer::load(state));
  if (kind == GAUSSLINE_WHITENER) return gaussline_stage(Whitener::load(state));
  if (kind == GAUSSLINE_SEPARATOR) return gaussline_stage(Separator::load(state));
  if (kind == GAUSSLINE_PRICE) return gaussline_stage(PriceAnalyser::load(state));
  if (kind == GAUSSLINE_DENSITY) return gaussline_stage(Density::load(state));
  if (kind == GAUSSLINE_CLASSIFIER) return gaussline_stage(Classifier::load(state));
  throw std::invalid_argument("unknown kind of stage");
}

}  // namespace

extern "C" {

gaussline_result gaussline_process(gaussline_stage* stage, const float* in, size_t input_channels, float* out,
                                   size_t output_channels, size_t frames) {
  return process_block(stage, in, input_channels, out, output_channels, frames);
}

gaussline_result gaussline_process_planes(gaussline_stage* stage, const float* const* in,
                                          size_t input_channels, float* const* out, size_t output_channels,
                                          size_t frames) {
  return process_planes(stage, in, input_channels, out, output_channels, frames);
}

gaussline_result gaussline_process_doubles(gaussline_stage* stage, const double* in, size_t input_channels,
                                           double* out, size_t output_channels, size_t frames) {
  return process_block(stage, in, input_channels, out, output_channels, frames);
}

gaussline_result gaussline_reset(gaussline_stage* stage) {
  return guarded([&] { value_of(stage).reset(); });
}

gaussline_result gaussline_freeze(gaussline_stage* stage, bool frozen) {
  return guarded([&] { value_of(stage).freeze(frozen); });
}

gaussline_result gaussline_get_status(gaussline_stage* stage, gaussline_status* status) {
  return guarded([&] {
    const Stage& any = value_of(stage);
    const StreamCounts& counts = any.counts();
    given(status, "the status") = {.input_channels = any.input_channels(),
                                   .output_channels = any.output_channels(),
                                   .frozen = any.frozen(),
                                   .frames = counts.frames,
                                   .missing_samples = counts.missing_samples,
                                   .spikes = counts.spikes,
                                   .flat_samples = counts.flat_samples,
                                   .recoveries = counts.recoveries};
  });
}

gaussline_result gaussline_latency_frames(const gaussline_stage* stage, size_t* frames) {
  return guarded([&] { given(frames, "the place for the latency") = value_of(stage).latency_frames(); });
}

gaussline_result gaussline_offsets(const gaussline_stage* stage, double* offsets, size_t count) {
  return guarded([&] { copy_out(value_of(stage).offsets(), offsets, count); });
}

gaussline_result gaussline_channel_names(const gaussline_stage* stage, const char** names, size_t count) {
  return guarded([&] {
    const std::vector<std::string>& own = value_of(stage).channel_names();
    require_length(count, value_of(stage).input_channels());
    const auto places = array(names, count, "the array to fill");
    for (std::size_t c = 0; c < count; ++c) places[c] = own.empty() ? nullptr : own[c].c_str();
  });
}

gaussline_result gaussline_find_channels(const gaussline_stage* stage, const char* const* names,
                                         size_t name_count, size_t* places, size_t count) {
  return guarded(
      [&] { copy_out(value_of(stage).find_channels(texts_of(names, name_count, "name")), places, count); });
}

gaussline_result gaussline_save(const gaussline_stage* stage, size_t* size, void** bytes) {
  return save(stage, size, bytes);
}

gaussline_result gaussline_load(int kind, const void* bytes, size_t size, gaussline_stage** stage) {
  return create(stage, [&] { return load_kind(kind, state_of(bytes, size)); });
}

void gaussline_destroy(gaussline_stage* stage) { delete stage; }
}

}  // namespace gaussline::c
