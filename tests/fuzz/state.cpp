// Whatever `load` accepts must be safe to run.
#include <cmath>
#include <fstream>
#include <iterator>

#include "fuzz/harness.hpp"
#include "gaussline/filters.hpp"
#include "gaussline/gaussline.hpp"
#include "io/handmade.hpp"
#include "state/envelope.hpp"

namespace gaussline::fuzz {
namespace {

template <class Stage>
void feed(Stage& stage, std::size_t frames) {
  const std::size_t channels = stage.config().channels;
  std::vector<float> in(frames * channels);
  for (std::size_t k = 0; k < in.size(); ++k)
    in[k] = static_cast<float>(std::sin(static_cast<double>(k * k)));
  std::size_t outputs = channels;
  if constexpr (requires { stage.output_channels(); }) outputs = stage.output_channels();
  if constexpr (std::is_same_v<Stage, Density>) outputs += Density::kFirstBlame;
  if constexpr (std::is_same_v<Stage, Classifier>) {
    outputs = stage.config().labels.size();
    for (std::size_t k = 0; k < outputs; ++k)
      stage.learn(interleaved(in, channels).slice(0, frames / (k + 1)), k);
  }
  std::vector<float> out(frames * outputs);
  stage.process(interleaved(in, channels), interleaved(out.data(), frames, outputs));
}

Density fitted(const DensityConfig& config) {
  std::vector<float> samples(200);
  for (std::size_t k = 0; k < samples.size(); ++k)
    samples[k] = static_cast<float>(std::sin(static_cast<double>(k * k)));
  Density density(config);
  density.fit(interleaved(samples, config.channels));
  return density;
}

/// Without its checksum, which `exercise` adds, so that changed bytes get past it.
template <class Stage>
std::string saved_body(Stage stage, std::size_t frames = 300) {
  feed(stage, frames);
  const std::vector<std::byte> state = stage.save();
  return {reinterpret_cast<const char*>(state.data()), state.size() - sizeof(std::uint32_t)};
}

std::string version1_body(const std::string& name) {
  std::ifstream file(GAUSSLINE_STORED_STATES "/" + name + ".gaussline", std::ios::binary);
  const std::string state(std::istreambuf_iterator<char>(file), {});
  return state.substr(0, state.size() - sizeof(std::uint32_t));
}

template <class Stage>
void load_and_run(std::string_view state) try {
  Stage stage = Stage::load(std::as_bytes(std::span(state)));
  feed(stage, 300);
  if constexpr (requires { stage.status(); }) static_cast<void>(stage.status());
  if constexpr (requires { stage.freeze(); }) stage.freeze();
  if constexpr (requires { stage.mixing(); }) static_cast<void>(stage.mixing());
} catch (const StateError&) {
}

}  // namespace

std::vector<std::string> seeds() {
  return {
      saved_body(Gaussianizer({.channels = 1, .window_frames = 64})),
      saved_body(Whitener({.channels = 2, .window_frames = 64})),
      saved_body(Separator({.channels = 2, .window_frames = 2048})),
      saved_body(Separator({.channels = 2, .window_frames = 2048}), 1270),
      saved_body(Separator({.channels = 2, .rate_hz = 250, .window_frames = 2048, .revisits = 4}), 1270),
      saved_body(Separator({.channels = 2, .model = Model::kHomomorphic, .window_frames = 2048})),
      saved_body(PriceAnalyser({.lags = 2, .window_frames = 4096, .method = PriceMethod::kTheorem})),
      saved_body(Separator({.channels = 2, .model = Model::kPostNonlinear, .window_frames = 2048}), 1270),
      saved_body(Density({.channels = 2, .window_frames = 64, .taps = 2})),
      saved_body(fitted({.channels = 2, .window_frames = 64, .components = 2})),
      saved_body(Classifier({.channels = 2, .labels = {"a", "b"}, .window_frames = 64})),
      saved_body(
          Classifier({.labels = {"a", "b"}, .density = ClassDensity::kProductKernel, .window_frames = 64})),
      saved_body(Filter({.channels = 2, .highpass_hz = 100, .notches_hz = {50}})),
      version1_body("frozen_gaussianizer"),
      version1_body("float64_whitener"),
      version1_body("slow_separator"),
      version1_body("analyser"),
      version1_body("command_filter_offsets_density"),
      version1_body("layered_density"),
      version1_body("kernel_classifier"),
      version1_body("filter"),
  };
}

void exercise(std::string_view bytes) {
  const std::string state =
      std::string(bytes) + handmade::integers({crc32(std::as_bytes(std::span(bytes)))}, 4);
  load_and_run<Gaussianizer>(state);
  load_and_run<Whitener>(state);
  load_and_run<Separator>(state);
  load_and_run<PriceAnalyser>(state);
  load_and_run<Density>(state);
  load_and_run<Classifier>(state);
  load_and_run<Filter>(state);
}

}  // namespace gaussline::fuzz
