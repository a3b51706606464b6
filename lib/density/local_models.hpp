// A mixture of local models (the paper's section 2): each turns its cluster to its principal axes and applies
// eq. 4 there. The clusters start from k-means, and settle by stochastic EM, first as plain Gaussians.
#pragma once

#include <cstddef>

#include "density/batch.hpp"
#include "density/marginal_fit.hpp"

namespace gaussline::joint {

/// A cluster that is left with too few frames is dropped.
Mixture fit_local_models(const Batch& x, std::size_t components, std::span<const Widths> widths);

}  // namespace gaussline::joint
