// Layers of Gaussianize-and-rotate, each fitted to what the one before leaves.
#pragma once

#include <cstddef>

#include "density/batch.hpp"
#include "density/marginal_fit.hpp"

namespace gaussline::joint {

struct FlowPlan {
  std::size_t layers = 1;
  /// A linear mixture is best unmixed before any channel is bent. That takes a further, straight, layer.
  bool turn_first = false;
};

/// The start, and the depth up to `most_layers`, that give held-out frames the highest likelihood.
FlowPlan plan_flow(const Batch& x, std::size_t most_layers, std::span<const Widths> widths);
Flow fit_flow(Batch x, const FlowPlan& plan, std::span<const Widths> widths);

}  // namespace gaussline::joint
