// Turns a layer's white outputs, which leaves its density as it is but sets what the next layer sees.
#pragma once

#include <cstddef>

#include "density/batch.hpp"

namespace gaussline::joint {

void turn_to_principal_axes(Layer& layer);

/// Turns pairs of outputs to where their Parzen entropies on `x` are least, since the next layer gains what
/// they lack of a Gaussian's. Each round takes every output once. A scan of each pair's angles finds
/// structure, such as a ring's, that a smooth contrast cannot see.
void turn_from_gaussian(Layer& layer, const Batch& x, std::size_t rounds);

}  // namespace gaussline::joint
