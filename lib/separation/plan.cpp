#include "separation/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/require.hpp"
#include "dsp/input_screen.hpp"

namespace gaussline {
namespace {

constexpr double kMostAutomaticRevisits = 128;
/// A hop. More would lock sooner, but lengthen the worst block.
constexpr double kMostSoundSearchSlices = 16;
constexpr double kMostSlowSearchSlices = 256;
constexpr double kMostRevisitsWhileLocking = 4;

constexpr double kSlowestSoundHz = 4000;
constexpr double kLongestHopS = 0.1;
constexpr double kLongestStride = 64;
constexpr std::size_t kSearchFramesAnOutput = 32;
constexpr std::size_t kFewestWindowHops = 8;

/// How many times over a modest core could work through the stream. It is a formula and not a measurement,
/// so that the output is the same on every machine.
double affordable_visits(const SeparatorConfig& config) {
  const auto n = static_cast<double>(config.channels);
  return 1e9 / (config.rate_hz * (0.2 * n * n + 6 * n));
}

std::size_t within(double value, double least, double most) {
  return static_cast<std::size_t>(std::clamp(value, least, most));
}

std::size_t wanted_search_hops(std::size_t channels) { return std::clamp<std::size_t>(channels / 2, 16, 64); }

void check_model(const SeparatorConfig& config) {
  if (config.model == Model::kPostNonlinear) {
    require_within("the post-nonlinear model's channels", config.channels, 1, kMaxPostNonlinearChannels);
    require(config.components == config.channels, "the post-nonlinear model gives one output a channel");
    require(!config.complex, "the post-nonlinear model is for real signals");
  }
  require(!config.complex || (config.channels % 2 == 0 && config.components % 2 == 0),
          "complex channels and components come in pairs, I then Q");
  if (config.sources.empty()) return;
  require(config.model == Model::kLinear && !config.complex,
          "known sources need the linear model and real signals");
  require(config.sources.size() == 1 || config.sources.size() == config.components,
          "give one source distribution for all the outputs, or one for each");
  for (const SourceDistribution& source : config.sources) {
    require(std::ranges::all_of(source.counts, [](float count) { return count >= 0 && count < 1e18F; }) &&
                std::ranges::max(source.counts) > 0,
            "a source distribution must be made from a sample or a density");
  }
}

}  // namespace

SeparatorConfig resolve(SeparatorConfig config) {
  require_within("channels", config.channels, 1, kMaxMatrixChannels);
  require(config.rate_hz >= 1e-9 && config.rate_hz <= 1e12, "the rate must be from 1e-9 to 1e12 Hz");
  require(config.model >= Model::kLinear && config.model <= Model::kPostNonlinear, "unknown model");
  if (config.components == 0) config.components = config.channels;
  require_within("components", config.components, 1, config.channels);
  check_model(config);

  const bool sound = config.rate_hz >= kSlowestSoundHz;
  if (!config.revisits)
    config.revisits = sound ? 0 : within(0.08 * affordable_visits(config), 0, kMostAutomaticRevisits);
  require_within("revisits", *config.revisits, 0, kMaxRevisits);
  if (config.window_frames == 0) {
    const std::size_t for_revisits = *config.revisits > 0 ? 128 : 0;
    config.window_frames = std::max(2 * wanted_search_hops(config.channels), for_revisits) * kHopFrames;
  }
  require_within("the window in frames", config.window_frames,
                 std::max(kFewestWindowHops * kHopFrames, 16 * config.channels), kMaxWindowFrames);
  require_window(config.channels, config.window_frames);
  config.window_frames = round_up(config.window_frames, kHopFrames);

  if (!config.learning_highpass_hz) config.learning_highpass_hz = std::min(1.0, config.rate_hz / 250);
  require(*config.learning_highpass_hz >= 0 && *config.learning_highpass_hz <= config.rate_hz / 20,
          "the learning high-pass must be from 0 to a twentieth of the rate");
  return config;
}

Plan::Plan(const SeparatorConfig& config)
    : SourcePriors{config.components, config.complex, config.rate_hz >= kSlowestSoundHz, {}},
      channels(config.channels),
      rate_hz(config.rate_hz),
      highpass_cycles(config.learning_highpass_hz.value_or(0) / config.rate_hz),
      window_hops(config.window_frames / kHopFrames),
      longest_stride(std::bit_floor(within(kLongestHopS * rate_hz / kHopFrames, 1, kLongestStride))),
      longest_search_hops(std::min(wanted_search_hops(channels), window_hops / 2)),
      revisits(config.revisits.value_or(0)) {
  for (std::size_t i = 0; i < outputs && !config.sources.empty(); ++i)
    known.push_back(config.sources[i % config.sources.size()].counts);
  shortest_search_hops =
      std::clamp<std::size_t>(outputs * kSearchFramesAnOutput / kHopFrames, 1, longest_search_hops);
  locking_search_hops = std::min(std::max<std::size_t>(8, 2 * shortest_search_hops), longest_search_hops);
  search_slices =
      within(0.25 * affordable_visits(config), 4, sound ? kMostSoundSearchSlices : kMostSlowSearchSlices);
  revisits_while_locking =
      std::max(revisits, within(0.05 * affordable_visits(config), 1, kMostRevisitsWhileLocking));
}

}  // namespace gaussline
