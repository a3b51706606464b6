// The sources that have no clock of their own.
#include <chrono>
#include <filesystem>
#include <thread>

#include "cli/stage_job.hpp"
#include "gaussline/stirred_scene.hpp"
#include "gaussline/views.hpp"
#include "live/feed.hpp"

namespace gaussline::live {
namespace {

constexpr double kSceneRateHz = 48'000;
/// A pipe's writer may have a clock of its own, which ours must not hold back.
constexpr double kPipeSpeed = 1.02;

class Pacer {
 public:
  explicit Pacer(double rate_hz) : rate_hz_(rate_hz) {}

  /// Until that many more frames are due. After a long stall it carries on from now, and does not race.
  void wait(std::size_t frames, const Intake& intake) {
    due_ = std::max(due_, now() - kMostLateness) + Seconds(static_cast<double>(frames) / rate_hz_);
    while (now() < due_ && !intake.done()) std::this_thread::sleep_for(std::min(due_ - now(), kLongestSleep));
  }

 private:
  using Seconds = std::chrono::duration<double>;
  static constexpr Seconds kMostLateness{0.5};
  static constexpr Seconds kLongestSleep{0.1};

  static Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

  double rate_hz_;
  Seconds due_ = now();
};

/// Like a device, it does not wait for the worker.
class SceneFeed : public Feed {
 public:
  explicit SceneFeed(const cli::LiveOptions& options)
      : scene_(options.input.read.rate_hz.value_or(kSceneRateHz)) {
    if (!options.input.channels.empty() || options.input.read.input_channels > 0) {
      throw std::invalid_argument("the built-in scene has its own channels; give --input or --device");
    }
    info_ = {.label = "Built-in scene",
             .carried = 2 * kSources,
             .picked = cli::first_channels(kSources),
             .channels = cli::numbered_results("mic", kSources).channels,
             .truth = {Scene::kNames.begin(), Scene::kNames.end()}};
    set_rate(options.input.read.rate_hz.value_or(kSceneRateHz), options);
  }

  void run(Intake& intake) override {
    std::vector<float> samples(info_.block_frames * info_.carried);
    const OutputView block = interleaved(samples, info_.carried);
    for (Pacer pacer(info_.rate_hz); !intake.done(); pacer.wait(block.frames(), intake)) {
      scene_.render(channel_range(block, kSources, kSources), channel_range(block, 0, kSources));
      intake.push(block);
    }
  }

  bool control(const std::string& name, const std::string& /*value*/) override {
    if (name == "stir") scene_.stir();
    return name == "stir";
  }

 private:
  static constexpr std::size_t kSources = StirredScene::kSources;

  StirredScene scene_;
};

cli::InputOptions raw_by_default(cli::InputOptions input) {
  if (input.path == "-" && input.read.format.empty() && input.read.input_channels > 0)
    input.read.format = "f32";
  return input;
}

/// A file or a pipe can wait for the worker, so none of it is ever lost.
class RecordingFeed : public Feed {
 public:
  explicit RecordingFeed(const cli::LiveOptions& options)
      : input_(raw_by_default(options.input), cli::Selection::kChosen) {
    const io::Description& description = input_.description();
    const std::filesystem::path path = options.input.path;
    info_ = {.label = path == "-" ? "Standard input" : io::printable(path.filename().string()),
             .carried = description.channels.size(),
             .picked = cli::first_channels(description.channels.size()),
             .files = description.files};
    for (const io::Channel& channel : description.channels)
      info_.channels.push_back({.name = channel.name, .unit = channel.unit});
    set_rate(description.require_rate(), options);
  }

  void run(Intake& intake) override {
    Pacer pacer(info_.rate_hz * (input_.is_stream() ? kPipeSpeed : 1));
    input_.pass("Live", [&](OutputView read, const io::Extras& /*extras*/) {
      for (std::size_t first = 0; first < read.frames() && !intake.done(); first += info_.block_frames) {
        const InputView block = read.slice(first, std::min(info_.block_frames, read.frames() - first));
        while (!intake.runtime().has_room(block.frames()))
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
        intake.push(block);
        pacer.wait(block.frames(), intake);
      }
      if (intake.done()) input_.stop();
    });
  }

 private:
  cli::Input input_;
};

}  // namespace

std::unique_ptr<Feed> scene_feed(const cli::LiveOptions& options) {
  return std::make_unique<SceneFeed>(options);
}

std::unique_ptr<Feed> recording_feed(const cli::LiveOptions& options) {
  return std::make_unique<RecordingFeed>(options);
}

}  // namespace gaussline::live
