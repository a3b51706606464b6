// Layers or local models, for data that eq. 4 cannot fit. They score the frames that have every channel.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "density/batch.hpp"
#include "density/marginal_fit.hpp"

namespace gaussline::joint {

/// Throws std::invalid_argument.
void require_refinement(std::size_t layers, std::size_t components, std::size_t channels);

/// Some of the frames that have every channel. A refinement needs kMinDensityFrames of them.
Batch refining_frames(const Batch& x);

struct Refiner {
  /// Fits the model, of the depth that was planned, to some frames.
  std::function<Mixture(const Batch&)> fit;
  std::size_t layers = 0;
};

/// `x` is from `refining_frames`. One of `layers` and `components` is 0.
Refiner plan_refinement(const Batch& x, std::size_t layers, std::size_t components,
                        std::span<const Widths> widths = {});

}  // namespace gaussline::joint
