#include "density/refinement.hpp"

#include <cmath>

#include "base/even_sample.hpp"
#include "base/require.hpp"
#include "density/layered_flow.hpp"
#include "density/local_models.hpp"
#include "gaussline/density.hpp"

namespace gaussline::joint {

void require_refinement(std::size_t layers, std::size_t components, std::size_t channels) {
  require_within("layers", layers, 0, kMaxLayers);
  require_within("components", components, 0, kMaxComponents);
  require(layers == 0 || components == 0, "give layers or components, not both");
  if (layers + components > 0)
    require_within("with layers or components, channels times taps", channels, 1, kMaxRefinedChannels);
}

Batch refining_frames(const Batch& x) {
  constexpr std::size_t kMostFrames = 32768;  // More would add time but little accuracy.
  Places places = even_places(x.columns(), x.columns());
  for (std::size_t c = 0; c < x.rows(); ++c)
    std::erase_if(places, [&](std::size_t t) { return !std::isfinite(x[c][t]); });
  return thinned(frames_at(x, places), kMostFrames);
}

Refiner plan_refinement(const Batch& x, std::size_t layers, std::size_t components,
                        std::span<const Widths> widths) {
  if (components > 0)
    return {[=](const Batch& frames) { return fit_local_models(frames, components, widths); }};
  const FlowPlan plan = plan_flow(x, layers, widths);
  return {[=](const Batch& frames) { return Mixture{fit_flow(frames, plan, widths)}; }, plan.layers};
}

}  // namespace gaussline::joint
