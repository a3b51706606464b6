#include "live/speaker.hpp"

#include <algorithm>
#include <exception>

#include "common/console.hpp"
#include "gaussline/views.hpp"

namespace gaussline::live {
namespace {

constexpr std::size_t kPlaybackBlockFrames = 512;

}  // namespace

Speaker::Speaker(const std::string& device, double rate_hz, Runtime& runtime)
    : Speaker(find_device(device, Direction::kPlayback), rate_hz, runtime) {}

Speaker::Speaker(const SoundDevice& device, double rate_hz, Runtime& runtime)
    : stream_(device, Direction::kPlayback, std::min<std::size_t>(device.outputs, 2), rate_hz,
              kPlaybackBlockFrames) {
  stream_.start([&runtime](OutputView block, std::size_t /*lost_frames*/) {
    const OutputView left = channel_range(block, 0, 1);
    runtime.pull(left);
    if (block.channels() > 1) copy_frames(left, channel_range(block, 1, 1));
  });
  watcher_ = std::jthread([this](const std::stop_token& token) {
    try {
      while (!token.stop_requested()) stream_.watch();
    } catch (const std::exception& error) {
      cli::warn(std::string(error.what()) + ", so nothing is played");
      failed_ = true;
    }
  });
}

}  // namespace gaussline::live
