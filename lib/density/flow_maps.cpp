#include "density/flow_maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "base/dice.hpp"
#include "density/batch.hpp"

namespace gaussline::joint {
namespace {

/// Bounds the memory, and still pays for factoring each layer again.
constexpr std::size_t kMappedAtOnce = 8192;

/// Takes each frame at these places from `normal(place, channel)` back through the flow.
void map_places_back(const Flow& flow, std::span<const std::size_t> places, auto normal, OutputView out) {
  if (places.empty()) return;
  Matrix<double> frames(out.channels(), places.size());
  frames.fill([&](std::size_t c, std::size_t k) { return normal(places[k], c); });
  for (std::size_t k = flow.layers.size(); k-- > 0;) flow.layers[k].invert(frames);
  constexpr double kLargestFloat = std::numeric_limits<float>::max();
  for (std::size_t k = 0; k < places.size(); ++k) {
    for (std::size_t c = 0; c < out.channels(); ++c)
      out(places[k], c) = static_cast<float>(std::clamp(frames[c][k], -kLargestFloat, kLargestFloat));
  }
}

void for_each_stretch(std::size_t frames, auto visit) {
  for (std::size_t first = 0; first < frames; first += kMappedAtOnce) {
    Places places(std::min(kMappedAtOnce, frames - first));
    std::iota(places.begin(), places.end(), first);
    visit(places);
  }
}

}  // namespace

void map_forward(const Flow& flow, InputView in, OutputView out) {
  for_each_stretch(in.frames(), [&](const Places& places) {
    Batch x(in.channels(), places.size());
    copy_frames(in, places, 0, 0, x);
    for (const Layer& layer : flow.layers) pass_through(layer, x);
    for (std::size_t k = 0; k < places.size(); ++k) {
      for (std::size_t c = 0; c < x.rows(); ++c) out(places[k], c) = x[c][k];
    }
  });
}

void map_back(const Flow& flow, InputView in, OutputView out) {
  const auto given = [&](std::size_t t, std::size_t c) { return std::isfinite(in(t, c)) ? in(t, c) : 0; };
  for_each_stretch(in.frames(), [&](const Places& places) { map_places_back(flow, places, given, out); });
}

void draw_from(const Mixture& mixture, OutputView out, std::uint64_t seed) {
  const auto chance = [&](std::size_t t, std::size_t k) {
    return dice(seed, t * (2 * out.channels() + 1) + k);
  };
  const auto box_muller = [&](std::size_t t, std::size_t c) {
    return std::sqrt(-2 * std::log(1 - chance(t, 2 * c + 1))) *
           std::cos(2 * std::numbers::pi * chance(t, 2 * c + 2));
  };
  std::vector<float> weights;
  for (const Flow& flow : mixture) weights.push_back(std::exp(flow.log_weight));
  for_each_stretch(out.frames(), [&](const Places& places) {
    std::vector<Places> shares(mixture.size());
    for (const std::size_t t : places) shares[drawn_by_weight(weights, chance(t, 0))].push_back(t);
    for (std::size_t k = 0; k < mixture.size(); ++k) map_places_back(mixture[k], shares[k], box_muller, out);
  });
}

}  // namespace gaussline::joint
