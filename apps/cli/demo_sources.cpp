#include "demo_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <stdexcept>

#include "common/console.hpp"
#include "common/input.hpp"
#include "common/interrupt.hpp"
#include "scenes/scene.hpp"

namespace gaussline::cli {
namespace {

constexpr double kSceneRateHz = 22'050;
constexpr std::size_t kMaxDemoFiles = 32;
constexpr std::size_t kMaxDemoSamples = std::size_t{1} << 23;
constexpr std::size_t kMinDemoFrames = 1024;

std::size_t demo_frames(const DemoSources& sources, double duration_s) {
  const double wanted = duration_s * sources.rate_hz;
  const std::size_t most = kMaxDemoSamples / sources.names.size();
  if (wanted < kMinDemoFrames) {
    throw std::invalid_argument(fmt::format("--duration must cover at least {} frames", kMinDemoFrames));
  }
  if (wanted <= static_cast<double>(most)) return static_cast<std::size_t>(wanted);
  warn(fmt::format("the demo mixes at most {:.1f} s of these sounds",
                   static_cast<double>(most) / sources.rate_hz));
  return most;
}

std::vector<float> read_first_channel(const std::string& path, double rate_hz, std::size_t most_frames) {
  Input input({.path = path, .channels = {"0"}, .resample_hz = rate_hz}, Selection::kChosen);
  std::vector<float> samples;
  input.pass("Reading", [&](OutputView block, const io::Extras& /*extras*/) {
    for (std::size_t frame = 0; frame < block.frames() && samples.size() < most_frames; ++frame) {
      samples.push_back(block(frame, 0));
    }
    if (samples.size() == most_frames) input.stop();
  });
  throw_if_interrupted();
  if (samples.size() < kMinDemoFrames) {
    throw std::runtime_error(fmt::format("{} is too short: the demo needs {} frames", path, kMinDemoFrames));
  }
  return samples;
}

}  // namespace

DemoSources scene_sources(double duration_s) {
  DemoSources sources{.names = {Scene::kNames.begin(), Scene::kNames.end()}, .rate_hz = kSceneRateHz};
  sources.samples.resize(sources.names.size() * demo_frames(sources, duration_s));
  Scene(sources.rate_hz).render(planar(sources.samples, sources.names.size()));
  return sources;
}

DemoSources file_sources(const std::vector<std::string>& paths, double duration_s) {
  if (paths.size() < 2 || paths.size() > kMaxDemoFiles) {
    throw std::invalid_argument(
        fmt::format("the demo mixes 2 to {} sounds; for a recording that is mixed already, use 'separate'",
                    kMaxDemoFiles));
  }
  DemoSources sources{.rate_hz = std::numeric_limits<double>::infinity()};
  for (const std::string& path : paths) {
    const Input input({.path = path}, Selection::kChosen);
    if (input.is_stream()) throw std::invalid_argument("the demo takes files, not pipes");
    sources.names.push_back(io::printable(std::filesystem::path(path).filename().string()));
    sources.rate_hz = std::min(sources.rate_hz, input.description().require_rate());
    std::ranges::copy(input.description().files, std::back_inserter(sources.files));
  }
  std::size_t frames = demo_frames(sources, duration_s);
  std::vector<std::vector<float>> sounds;
  for (const std::string& path : paths)
    frames = sounds.emplace_back(read_first_channel(path, sources.rate_hz, frames)).size();
  sources.samples.reserve(paths.size() * frames);
  for (const std::vector<float>& sound : sounds)
    std::copy_n(sound.begin(), frames, std::back_inserter(sources.samples));
  standardise(planar(sources.samples, paths.size()));
  return sources;
}

}  // namespace gaussline::cli
