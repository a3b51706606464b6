// The built-in scenes, whose true sources travel with the mixture.
#include <fmt/format.h>

#include "common/stage_job.hpp"
#include "gaussline/views.hpp"
#include "live/feed.hpp"
#include "live/pacer.hpp"
#include "scenes/radio_scene.hpp"
#include "scenes/stirred_scene.hpp"

namespace gaussline::live {
namespace {

constexpr double kSceneRateHz = 48'000;

/// Like a device, it does not wait for the worker.
class SceneFeed : public Feed {
 public:
  SceneFeed(StreamInfo info, const cli::LiveOptions& options) {
    if (!options.input.channels.empty() || options.input.read.input_channels > 0 ||
        (options.complex && !info.complex)) {
      throw std::invalid_argument("the built-in scene has its own channels; give --input or --device");
    }
    info_ = std::move(info);
    info_.carried = 2 * info_.channels.size();
    info_.picked = cli::first_channels(info_.channels.size());
    set_rate(options.input.read.rate_hz.value_or(kSceneRateHz), options);
  }

  void run(Intake& intake) override {
    std::vector<float> samples(info_.block_frames * info_.carried);
    const OutputView block = interleaved(samples, info_.carried);
    const std::size_t channels = info_.channels.size();
    for (Pacer pacer(info_.rate_hz); !intake.done(); pacer.wait(block.frames(), intake)) {
      render(channel_range(block, channels, channels), channel_range(block, 0, channels));
      intake.push(block);
    }
  }

 private:
  virtual void render(OutputView sources, OutputView mixture) noexcept = 0;
};

class MusicFeed : public SceneFeed {
 public:
  explicit MusicFeed(const cli::LiveOptions& options)
      : SceneFeed({.label = "Built-in scene",
                   .channels = cli::numbered_results("mic", StirredScene::kSources).channels,
                   .truth = {Scene::kNames.begin(), Scene::kNames.end()},
                   .controls = {"stir", "bend", "glitch"}},
                  options),
        scene_(info_.rate_hz) {}

  void control(const std::string& name, const std::string& value) override {
    if (name == "stir") scene_.stir();
    if (name == "glitch") scene_.glitch();
    if (name != "bend") return;
    scene_.bend(static_cast<double>(bend_of(value)) / 100);
    just_bent_ = true;
  }

 private:
  void render(OutputView sources, OutputView mixture) noexcept override {
    if (just_bent_.exchange(false)) sensors_since_ = frames_;
    scene_.render(sources, mixture);
    frames_ += mixture.frames();
  }

  StirredScene scene_;
  std::atomic<bool> just_bent_{false};
  std::uint64_t frames_ = 0;
};

class RadioFeed : public SceneFeed {
 public:
  explicit RadioFeed(const cli::LiveOptions& options)
      : SceneFeed({.label = "Radio scene",
                   .channels = antennas(),
                   .complex = true,
                   .truth = {RadioScene::kNames.begin(), RadioScene::kNames.end()},
                   .controls = {"stir"}},
                  options) {}

  void control(const std::string& /*name*/, const std::string& /*value*/) override { scene_.stir(); }

 private:
  static std::vector<io::Channel> antennas() {
    std::vector<io::Channel> channels(2 * RadioScene::kNames.size());
    for (std::size_t c = 0; c < channels.size(); ++c)
      channels[c].name = fmt::format("ant{}.{}", c / 2, "IQ"[c % 2]);
    return channels;
  }

  void render(OutputView sources, OutputView mixture) noexcept override { scene_.render(sources, mixture); }

  RadioScene scene_;
};

}  // namespace

std::unique_ptr<Feed> scene_feed(const cli::LiveOptions& options) {
  if (options.radio) return std::make_unique<RadioFeed>(options);
  return std::make_unique<MusicFeed>(options);
}

}  // namespace gaussline::live
