// Settles a log of stretches once the stream has ended: drops those that a neighbour's matrix fits as well,
// finds the frame of each jump, and numbers every stretch's outputs as the last one's are.
#pragma once

#include <vector>

#include "separation/recording/frame_sample.hpp"
#include "separation/recording/stretch_log.hpp"

namespace gaussline {

/// Complex outputs keep the separator's own numbers.
std::vector<Stretch> settle(std::vector<Stretch> stretches, const FrameSample& sample, bool complex);

}  // namespace gaussline
