// The C interface's handles and results, as tests want them.
#pragma once

#include <gmock/gmock.h>

#include <memory>

#include "gaussline/gaussline.h"
#include "support/signals.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, GAUSSLINE_OK) << gaussline_last_error()

namespace gaussline::test {

template <class Handle>
using Owned = std::shared_ptr<Handle>;

/// What `make(arguments..., &handle)` gives.
template <class Handle>
Owned<Handle> owned(void (*destroy)(Handle*), auto make, auto... arguments) {
  Handle* handle = nullptr;
  EXPECT_OK(make(arguments..., &handle));
  return {handle, destroy};
}

template <class Config>
Owned<gaussline_stage> stage_of(gaussline_result (*create)(const Config*, gaussline_stage**),
                                const Config& config) {
  return owned(gaussline_destroy, create, &config);
}

inline void expect_failure(gaussline_result result, gaussline_result wanted, const char* words) {
  EXPECT_EQ(result, wanted) << words;
  EXPECT_THAT(gaussline_last_error(), testing::HasSubstr(words));
}

inline gaussline_status status_of(const Owned<gaussline_stage>& stage) {
  gaussline_status status{};
  EXPECT_OK(gaussline_get_status(stage.get(), &status));
  return status;
}

inline Signal through_planes(const Owned<gaussline_stage>& stage, const Signal& in) {
  Signal out(status_of(stage).output_channels, in.frames);
  std::vector<const float*> from(in.channels);
  std::vector<float*> to(out.channels);
  for (std::size_t c = 0; c < in.channels; ++c) from[c] = in[c].data();
  for (std::size_t c = 0; c < out.channels; ++c) to[c] = out[c].data();
  EXPECT_OK(
      gaussline_process_planes(stage.get(), from.data(), in.channels, to.data(), out.channels, in.frames));
  return out;
}

/// What `fill(arguments..., values, count)` gives.
std::vector<double> filled(std::size_t count, auto fill, auto... arguments) {
  std::vector<double> values(count);
  EXPECT_OK(fill(arguments..., values.data(), count));
  return values;
}

inline Signal four_mixed(std::size_t frames = 12'000) {
  Random random(4);
  Signal s =
      sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential, Shape::kBimodal}, frames, random);
  colour(s[0], 0.8);
  return mix(random_mixing(4, random), s);
}

}  // namespace gaussline::test
