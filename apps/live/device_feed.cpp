#include <fmt/format.h>

#include <optional>

#include "common/stage_job.hpp"
#include "live/feed.hpp"
#include "live/sound.hpp"

namespace gaussline::live {
namespace {

class DeviceFeed : public Feed {
 public:
  explicit DeviceFeed(const cli::LiveOptions& options) {
    const cli::InputOptions& input = options.input;
    const SoundDevice device = find_device(options.device, Direction::kCapture);
    if (input.read.input_channels > device.inputs) {
      throw std::invalid_argument(
          fmt::format("'{}' has {} inputs, not {}", device.name, device.inputs, input.read.input_channels));
    }
    info_.label = device.name;
    info_.carried = input.read.input_channels > 0 ? input.read.input_channels : device.inputs;
    const std::vector<io::Channel> all = cli::numbered_results("ch", info_.carried).channels;
    info_.picked = input.channels.empty() ? cli::first_channels(all.size())
                                          : cli::find_channels(input.channels, all, "--channels");
    info_.channels = cli::pick(all, info_.picked);
    info_.complex = options.complex;
    set_rate(input.read.rate_hz.value_or(device.rate_hz), options);
    stream_.emplace(device, Direction::kCapture, info_.carried, info_.rate_hz, info_.block_frames);
    info_.block_frames = stream_->block_frames();
  }

  void run(Intake& intake) override {
    stream_->start([&intake](OutputView block, std::size_t lost_frames) {
      if (lost_frames > 0) intake.runtime().mark_gap(lost_frames);
      intake.push(block);
    });
    const auto stop = [](SoundStream* stream) { stream->stop(); };
    const std::unique_ptr<SoundStream, decltype(stop)> running(&*stream_, stop);
    while (!intake.done()) running->watch();
  }

 private:
  std::optional<SoundStream> stream_;
};

}  // namespace

std::unique_ptr<Feed> device_feed(const cli::LiveOptions& options) {
  return std::make_unique<DeviceFeed>(options);
}

}  // namespace gaussline::live
