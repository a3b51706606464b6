// The handle that stands for any stage.
#pragma once

#include <variant>

#include "c/boundary.hpp"
#include "gaussline/gaussline.hpp"

struct gaussline_stage {
  /// In the order of gaussline_kind.
  std::variant<gaussline::Gaussianizer, gaussline::Whitener, gaussline::Separator, gaussline::PriceAnalyser,
               gaussline::Density, gaussline::Classifier>
      any;
};

namespace gaussline::c {

template <class Stage>
auto& as(auto* handle) {
  auto* stage = std::get_if<Stage>(&given(handle, "the stage").any);
  if (stage == nullptr) throw Refusal(GAUSSLINE_WRONG_STAGE, "this function is for another kind of stage");
  return *stage;
}

/// Checks a call's interleaved buffers, without allocating.
gaussline_result check_block(const gaussline_stage* stage, const float* in, std::size_t input_channels,
                             const float* out, std::size_t output_channels, std::size_t frames);

}  // namespace gaussline::c
