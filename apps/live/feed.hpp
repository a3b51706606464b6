// Where the live stream comes from.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/live.hpp"
#include "gaussline/runtime.hpp"

namespace gaussline::live {

struct StreamInfo {
  /// For people: a file's or a device's name.
  std::string label{};
  double rate_hz = 0;
  std::size_t block_frames = 0;
  /// The channels in a pushed block.
  std::size_t carried = 0;
  /// Which of those are separated, and what they are.
  cli::ChannelList picked{};
  std::vector<io::Channel> channels{};
  /// Neighbouring channels are I and Q.
  bool complex = false;
  /// The names of the true sources, if they are known. They are a block's last channels.
  std::vector<std::string> truth{};
  /// The names that the feed's `control` takes.
  std::vector<std::string> controls{};
  /// No output may replace these.
  std::vector<std::string> files{};

  [[nodiscard]] std::size_t truth_channels() const noexcept { return truth.empty() ? 0 : channels.size(); }
  [[nodiscard]] std::size_t frames_in(double seconds) const noexcept;
  /// The blocks in a pool that holds that long, or less if that would take too much memory.
  [[nodiscard]] std::size_t blocks_in(double seconds) const noexcept;
};

/// The callback's side of the runtime, with an end to it.
class Intake {
 public:
  Intake(Runtime& runtime, std::uint64_t most_frames) : runtime_(runtime), frames_left_(most_frames) {}

  void push(InputView block) noexcept;
  [[nodiscard]] Runtime& runtime() const noexcept { return runtime_; }
  /// The duration is up, the user has interrupted, or the worker has failed.
  [[nodiscard]] bool done() const noexcept;

 private:
  Runtime& runtime_;
  std::atomic<std::uint64_t> frames_left_;
};

/// In per cent. Throws std::invalid_argument.
[[nodiscard]] inline std::size_t bend_of(const std::string& text) {
  return cli::Options::to_count(text, 0, 100);
}

class Feed {
 public:
  Feed() = default;
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  virtual ~Feed() = default;

  [[nodiscard]] const StreamInfo& info() const noexcept { return info_; }
  /// Pushes blocks until the intake is done or the source ends, and none afterwards. Throws if the source
  /// fails.
  virtual void run(Intake& intake) = 0;

  // For other threads than `run`'s.
  /// Takes one of the info's controls. Throws std::invalid_argument for a bad value.
  virtual void control(const std::string& /*name*/, const std::string& /*value*/) {}
  /// The first frame that came through the sensors as they now are.
  [[nodiscard]] std::uint64_t sensors_since() const noexcept { return sensors_since_; }

 protected:
  void set_rate(double rate_hz, const cli::LiveOptions& options);

  StreamInfo info_;
  std::atomic<std::uint64_t> sensors_since_{0};
};

[[nodiscard]] std::unique_ptr<Feed> scene_feed(const cli::LiveOptions& options);
[[nodiscard]] std::unique_ptr<Feed> recording_feed(const cli::LiveOptions& options);
[[nodiscard]] std::unique_ptr<Feed> device_feed(const cli::LiveOptions& options);

}  // namespace gaussline::live
