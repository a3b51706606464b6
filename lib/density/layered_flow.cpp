#include "density/layered_flow.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "density/layer_fit.hpp"
#include "density/rotation.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kMostRoundsALayer = 8;
constexpr std::size_t kSweepsToUnmix = 4;
constexpr std::size_t kMostPairsToUnmix = 2048;
/// Planning stops after this many layers that bring no gain.
constexpr std::size_t kPatienceLayers = 6;

/// Fits the next layer, and passes x through it.
void grow(Flow& flow, Batch& x, bool straight, std::span<const Widths> widths) {
  const std::vector<Widths> white(x.rows(), {1, 1});
  Layer layer = fit_layer(x, {.form = straight ? MapForm::kStraight : MapForm::kShrunk,
                              .widths = flow.layers.empty() ? widths : white});
  turn_to_principal_axes(layer);
  turn_from_gaussian(layer, x,
                     straight ? std::min(kSweepsToUnmix * x.rows(), 2 * kMostPairsToUnmix / x.rows())
                              : std::min(x.rows(), kMostRoundsALayer));
  pass_through(layer, x);
  flow.layers.push_back(std::move(layer));
}

/// One wild frame must not choose the plan, so none counts as further out than 8 deviations.
double mean_normal_exponent(const Batch& z) {
  double squares = 0;
  for (std::size_t c = 0; c < z.rows(); ++c) {
    for (const float value : z.row(c)) squares += std::min(value * value, 64.0F);
  }
  return -squares / 2 / static_cast<double>(z.columns());
}

}  // namespace

FlowPlan plan_flow(const Batch& x, std::size_t most_layers, std::span<const Widths> widths) {
  const Fold fold = fold_of(x.columns(), 1);
  FlowPlan best;
  double highest = -std::numeric_limits<double>::infinity();
  for (const bool turn_first : {false, true}) {
    Batch kept = frames_at(x, fold.kept);
    Batch held = frames_at(x, fold.held);
    Flow flow;
    double log_jacobian = 0;
    const auto deepen = [&](bool straight) {
      grow(flow, kept, straight, widths);
      log_jacobian += pass_through(flow.layers.back(), held);
      return log_jacobian + mean_normal_exponent(held);
    };
    if (turn_first) deepen(true);
    double own_highest = -std::numeric_limits<double>::infinity();
    for (std::size_t layers = 1, idle = 0; layers <= most_layers && idle < kPatienceLayers; ++layers) {
      const double likelihood = deepen(false);
      idle = likelihood > own_highest ? 0 : idle + 1;
      own_highest = std::max(own_highest, likelihood);
      if (likelihood > highest) best = {layers, turn_first};
      highest = std::max(highest, likelihood);
    }
  }
  return best;
}

Flow fit_flow(Batch x, const FlowPlan& plan, std::span<const Widths> widths) {
  Flow flow;
  if (plan.turn_first) grow(flow, x, true, widths);
  for (std::size_t k = 0; k < plan.layers; ++k) grow(flow, x, false, widths);
  return flow;
}

}  // namespace gaussline::joint
