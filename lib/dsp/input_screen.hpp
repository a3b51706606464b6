// Collects the input hop by hop, and keeps what cannot be learned from out of the statistics: frames with a
// missing sample or a spike are dropped, and a channel that is mostly missing is held still.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "gaussline/frames.hpp"
#include "gaussline/stage.hpp"
#include "state/archive.hpp"

namespace gaussline {

inline constexpr std::size_t kHopFrames = 256;

class InputScreen {
 public:
  struct Channel {
    /// The last screened hop's mean, and its highest sample less its lowest.
    float level = 0;
    float range = 0;
    /// The largest recent distance from the level. It fades slowly.
    float peak = 0;
    /// The smallest difference between neighbouring samples, and whether it has come up twice.
    float step = 0;
    bool quantised = false;

    [[nodiscard]] float quantum() const noexcept { return quantised ? step : 0; }
  };

  /// The first hops are shorter than `hop_frames`: they end after 8, 16, 32... frames.
  InputScreen(std::size_t channels, std::size_t hop_frames);

  void reset() noexcept;

  [[nodiscard]] std::size_t held() const noexcept { return held_; }
  [[nodiscard]] std::size_t room() const noexcept { return hop_end_ - held_; }

  /// Copies at most `room()` frames in after those held, and returns them as rows.
  Rows<const float> stage(const InputView& in) noexcept;
  /// Adds the staged frames to the hop.
  void hold(std::size_t frames) noexcept { held_ += frames; }

  void drop_held() noexcept { held_ = 0; }

  /// Ends the hop. Returns how many good frames `samples()` now starts with.
  std::size_t screen(StreamCounts& counts) noexcept;

  [[nodiscard]] const Matrix<float>& samples() const noexcept { return samples_; }
  [[nodiscard]] const std::vector<Channel>& channels() const noexcept { return channels_; }

  /// Without its scratch, it starts on a whole hop.
  void serialize(Archive& levels, Archive* scratch);

 private:
  /// False if the channel needs a closer look.
  bool measure(std::size_t channel, std::size_t frames) noexcept;
  void inspect(std::size_t channel, std::size_t frames, StreamCounts& counts) noexcept;
  std::size_t drop_bad_frames(std::size_t frames) noexcept;
  void watch_quantisation(std::size_t channel, std::size_t frames) noexcept;

  std::size_t hop_frames_;
  Matrix<float> samples_;
  std::vector<Channel> channels_;
  std::size_t held_ = 0;
  std::size_t hop_end_ = 0;
  std::uint64_t hops_ = 0;
  // Scratch.
  std::vector<Channel> measured_;
  std::vector<std::uint8_t> bad_;
  std::vector<float> sorted_;
};

}  // namespace gaussline
