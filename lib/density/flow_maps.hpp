// Whole blocks of frames through a flow, back again, and drawn afresh. These allocate.
#pragma once

#include <cstdint>
#include <span>

#include "density/layer.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::joint {

/// A missing sample is read as its channel's middle.
void map_forward(const Flow& flow, InputView in, OutputView out);
void map_back(const Flow& flow, InputView in, OutputView out);
void draw_from(const Mixture& mixture, OutputView out, std::uint64_t seed);

}  // namespace gaussline::joint
