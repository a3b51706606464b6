#include "density/local_models.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/dice.hpp"
#include "base/even_sample.hpp"
#include "density/layer_fit.hpp"
#include "density/rotation.hpp"
#include "kernels/kernels.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kMeansSteps = 12;
constexpr std::size_t kGaussianSteps = 24;
constexpr std::size_t kParzenSteps = 3;
/// Of the whole data's deviation. With the data's steps, it keeps a cluster of ties from having no width at
/// all.
constexpr double kNarrowestCluster = 3e-3;

using Clusters = std::vector<Places>;

/// Each frame's nearest centre so far, and its squared distance.
struct Nearest {
  explicit Nearest(std::size_t frames)
      : centres(frames), distances(frames, std::numeric_limits<float>::max()), squares(frames) {}

  /// The centre is the mean of `members`.
  void consider(const Batch& y, const Places& members, std::size_t centre) {
    std::ranges::fill(squares, 0.0F);
    for (std::size_t c = 0; c < y.rows(); ++c) {
      double sum = 0;
      for (const std::size_t t : members) sum += y[c][t];
      const auto mean = static_cast<float>(sum / static_cast<double>(members.size()));
      const float* const row = y[c];
      for (std::size_t t = 0; t < squares.size(); ++t) squares[t] += (row[t] - mean) * (row[t] - mean);
    }
    for (std::size_t t = 0; t < squares.size(); ++t) {
      if (squares[t] < distances[t]) centres[t] = centre;
      distances[t] = std::min(distances[t], squares[t]);
    }
  }

  Places centres;
  std::vector<float> distances;
  std::vector<float> squares;
};

Clusters grouped(const Places& owners, std::size_t count) {
  Clusters clusters(count);
  for (std::size_t t = 0; t < owners.size(); ++t) clusters[owners[t]].push_back(t);
  std::erase_if(clusters, [](const Places& members) { return members.empty(); });
  return clusters;
}

/// Seeded as in Arthur and Vassilvitskii's k-means++.
Clusters k_means(const Batch& y, std::size_t count) {
  Nearest nearest(y.columns());
  for (std::size_t k = 0; k < count; ++k)
    nearest.consider(y, {drawn_by_weight(nearest.distances, dice(1, k))}, k);
  for (std::size_t step = 0; step < kMeansSteps; ++step) {
    const Clusters clusters = grouped(nearest.centres, count);
    nearest = Nearest(y.columns());
    for (std::size_t k = 0; k < clusters.size(); ++k) nearest.consider(y, clusters[k], k);
  }
  return grouped(nearest.centres, count);
}

Mixture fit_clusters(const Batch& x, Clusters clusters, bool gaussian, std::span<const Widths> widths) {
  const std::size_t fewest = std::max<std::size_t>(8, 2 * x.rows());
  std::erase_if(clusters, [&](const Places& members) { return members.size() < fewest; });
  if (clusters.empty()) clusters.push_back(even_places(x.columns(), x.columns()));
  double frames = 0;
  for (const Places& members : clusters) frames += static_cast<double>(members.size());
  const std::vector<Widths> white(x.rows(), {1, 1});
  Mixture mixture;
  for (const Places& members : clusters) {
    Flow& flow = mixture.emplace_back();
    flow.log_weight = static_cast<float>(std::log(static_cast<double>(members.size()) / frames));
    Batch local = frames_at(x, members);
    flow.layers.push_back(fit_layer(local, {.form = MapForm::kStraight, .widths = widths}));
    if (gaussian) continue;
    turn_to_principal_axes(flow.layers.back());
    pass_through(flow.layers.back(), local);
    flow.layers.push_back(fit_layer(local, {.widths = white}));
  }
  return mixture;
}

/// Gives each frame to a flow drawn from its posterior.
Clusters redrawn(const Batch& x, const Mixture& mixture, std::size_t step) {
  std::vector<std::vector<float>> logs;
  for (const Flow& flow : mixture) logs.push_back(log_densities({&flow, 1}, x));
  Places owners(x.columns());
  std::vector<float> padded(mixture.size() + kPadding);
  const std::span<float> weights(padded.data(), mixture.size());
  for (std::size_t t = 0; t < owners.size(); ++t) {
    for (std::size_t k = 0; k < weights.size(); ++k) weights[k] = logs[k][t];
    kernels().decays(weights.data(), std::ranges::max(weights), weights.data(), weights.size());
    owners[t] = drawn_by_weight(weights, dice(2 + step, t));
  }
  return grouped(owners, mixture.size());
}

}  // namespace

Mixture fit_local_models(const Batch& x, std::size_t components, std::span<const Widths> widths) {
  Layer overall = fit_layer(x, {.form = MapForm::kStraight, .widths = widths});
  std::vector<Widths> floors(x.rows());
  for (std::size_t c = 0; c < floors.size(); ++c) {
    const double deviation = invert(overall.maps[c], 1) - invert(overall.maps[c], 0);
    const float step = kernels().extent(x[c], x.columns()).step;
    floors[c].least =
        std::max({kNarrowestCluster * deviation, std::isfinite(step) ? std::min<double>(step, deviation) : 0,
                  widths.empty() ? 0 : widths[c].least});
  }
  Batch standard = x;
  overall.whitening.set_identity();
  pass_through(overall, standard);
  Mixture mixture = fit_clusters(x, k_means(standard, components), true, floors);
  for (std::size_t step = 0; step < kGaussianSteps + kParzenSteps; ++step)
    mixture = fit_clusters(x, redrawn(x, mixture, step), step < kGaussianSteps, floors);
  return mixture;
}

}  // namespace gaussline::joint
