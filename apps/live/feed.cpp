#include "live/feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/interrupt.hpp"

namespace gaussline::live {
namespace {

constexpr double kSlowestLiveHz = 0.01;
constexpr double kFastestLiveHz = 1e7;
constexpr double kUsualBlockS = 0.007;
constexpr std::size_t kLongestUsualBlockFrames = 4096;
constexpr std::size_t kFewestPoolBlocks = 16;
constexpr std::size_t kMostLivePoolSamples = std::size_t{1} << 24;

}  // namespace

std::size_t StreamInfo::frames_in(double seconds) const noexcept {
  return static_cast<std::size_t>(std::clamp(std::round(seconds * rate_hz), 1.0, 1e18));
}

std::size_t StreamInfo::blocks_in(double seconds) const noexcept {
  const std::size_t frames = std::min(frames_in(seconds), kMostLivePoolSamples / carried);
  return std::clamp(frames / block_frames, kFewestPoolBlocks, kMaxPoolBlocks);
}

void Intake::push(InputView block) noexcept {
  const std::size_t frames = std::min<std::uint64_t>(block.frames(), frames_left_);
  if (frames == 0) return;
  runtime_.push(block.slice(0, frames));
  frames_left_ -= frames;
}

bool Intake::done() const noexcept { return frames_left_ == 0 || cli::interrupted() || runtime_.failed(); }

void Feed::set_rate(double rate_hz, const cli::LiveOptions& options) {
  if (rate_hz < kSlowestLiveHz || rate_hz > kFastestLiveHz) {
    throw std::invalid_argument(fmt::format("a live stream's rate must be from {} to {:.0f} Hz, not {:g}",
                                            kSlowestLiveHz, kFastestLiveHz, rate_hz));
  }
  info_.rate_hz = rate_hz;
  info_.block_frames = options.block_frames.value_or(
      std::min(std::bit_floor(info_.frames_in(kUsualBlockS)), kLongestUsualBlockFrames));
}

}  // namespace gaussline::live
