// All that the worker does with a block: separate it, record it, and pass it on to be heard and seen.
#pragma once

#include <optional>
#include <vector>

#include "common/channel_picker.hpp"
#include "gaussline/runtime.hpp"
#include "gaussline/separator.hpp"
#include "live/display.hpp"
#include "live/feed.hpp"
#include "live/meters/monitors.hpp"
#include "live/recorder.hpp"

namespace gaussline::live {

/// A channel to play.
struct Audition {
  bool of_input = false;
  std::size_t channel = 0;
};

/// Other threads reach it through Runtime::call.
class Pipeline {
 public:
  Pipeline(const Feed& feed, const cli::LiveOptions& options);

  void process(const Block& block, Display& display);

  [[nodiscard]] Separator& separator() noexcept { return separator_; }
  /// An empty list gives the sources again. Throws as Separator::remove does.
  void remove(const cli::ChannelList& outputs);
  /// Takes a separator that has removed nothing, and hands back the old one.
  void swap_separator(Separator& other) noexcept;
  void play(std::optional<Audition> audition) noexcept;

  Recorder input_file;
  Recorder output_file;

 private:
  void fill_gap(std::uint64_t frames, Display& display);
  void separate(const Channels& block, Display& display);

  const Feed& feed_;
  const StreamInfo& info_;
  cli::ChannelPicker picker_;
  Separator separator_;
  /// The frame at which the sensors that it has been learning began.
  std::uint64_t sensors_since_ = 0;
  LevelMatcher matcher_;
  std::optional<Audition> audition_;
  std::vector<float> scratch_;
};

}  // namespace gaussline::live
