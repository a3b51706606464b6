// Filters, by themselves and in front of a stage.
#include "base/require.hpp"
#include "c/stage.hpp"

struct gaussline_filter {
  static constexpr const char* kName = "the filter";

  [[nodiscard]] gaussline::Filter& value() noexcept { return filter; }
  [[nodiscard]] const gaussline::Filter& value() const noexcept { return filter; }
  bool process(auto in, auto out) noexcept { return filter.process(in, out); }
  [[nodiscard]] gaussline::c::BlockShape shape(std::size_t /*outputs*/) const noexcept {
    return {filter.config().channels, filter.config().channels};
  }

  gaussline::Filter filter;
};

namespace gaussline::c {
namespace {

FilterConfig settings_of(const gaussline_filter_config& config) {
  require_within("the number of notches", config.notch_count, 0, kMaxNotches);
  const auto notches = array(config.notches_hz, config.notch_count, "the array of notches");
  FilterConfig settings{.channels = config.channels,
                        .rate_hz = config.rate_hz,
                        .highpass_hz = config.highpass_hz,
                        .lowpass_hz = config.lowpass_hz,
                        .notches_hz = {notches.begin(), notches.end()}};
  take_setting(settings.order, config.order);
  take_setting(settings.notch_q, config.notch_q);
  return settings;
}

}  // namespace

extern "C" {

gaussline_result gaussline_filter_create(const gaussline_filter_config* config, gaussline_filter** filter) {
  return create(filter, [&] { return Filter(settings_of(given(config, "the config"))); });
}

gaussline_result gaussline_filter_get_config(const gaussline_filter* filter,
                                             gaussline_filter_config* config) {
  return guarded([&] {
    const FilterConfig& settings = value_of(filter).config();
    given(config, "the config") = {.channels = settings.channels,
                                   .rate_hz = settings.rate_hz,
                                   .highpass_hz = settings.highpass_hz,
                                   .lowpass_hz = settings.lowpass_hz,
                                   .order = settings.order,
                                   .notches_hz = settings.notches_hz.data(),
                                   .notch_count = settings.notches_hz.size(),
                                   .notch_q = settings.notch_q};
  });
}

gaussline_result gaussline_filter_process(gaussline_filter* filter, const float* in, float* out,
                                          size_t channels, size_t frames) {
  return process_block(filter, in, channels, out, channels, frames);
}

gaussline_result gaussline_filter_process_planes(gaussline_filter* filter, const float* const* in,
                                                 float* const* out, size_t channels, size_t frames) {
  return process_planes(filter, in, channels, out, channels, frames);
}

gaussline_result gaussline_filter_process_doubles(gaussline_filter* filter, const double* in, double* out,
                                                  size_t channels, size_t frames) {
  return process_block(filter, in, channels, out, channels, frames);
}

gaussline_result gaussline_filter_reset(gaussline_filter* filter) {
  return guarded([&] { value_of(filter).reset(); });
}

gaussline_result gaussline_filter_save(const gaussline_filter* filter, size_t* size, void** bytes) {
  return save(filter, size, bytes);
}

gaussline_result gaussline_filter_load(const void* bytes, size_t size, gaussline_filter** filter) {
  return create(filter, [&] { return Filter::load(state_of(bytes, size)); });
}

void gaussline_filter_destroy(gaussline_filter* filter) { delete filter; }

gaussline_result gaussline_set_filter(gaussline_stage* stage, const gaussline_filter* filter) {
  return guarded(
      [&] { value_of(stage).set_filter(filter != nullptr ? std::optional(filter->value()) : std::nullopt); });
}

gaussline_result gaussline_copy_filter(const gaussline_stage* stage, gaussline_filter** filter) {
  return guarded([&] {
    given(filter, "the place for the handle") = nullptr;
    if (const Filter* const own = value_of(stage).filter()) *filter = new gaussline_filter{*own};
  });
}

gaussline_result gaussline_reset_filter(gaussline_stage* stage) {
  return guarded([&] {
    if (Filter* const own = value_of(stage).filter()) own->reset();
  });
}
}

}  // namespace gaussline::c
