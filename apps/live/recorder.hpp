#pragma once

#include <optional>

#include "common/output.hpp"
#include "live/feed.hpp"

namespace gaussline::live {

/// A file of the stream, if one was asked for.
class Recorder {
 public:
  Recorder(const cli::OutputOptions& options, const std::vector<io::Channel>& channels,
           const StreamInfo& info) {
    if (options.path.empty()) return;
    output_.emplace(options,
                    io::Description{.channels = channels, .rate_hz = info.rate_hz, .files = info.files},
                    cli::first_channels(channels.size()));
  }

  void write(OutputView block) {
    if (!output_) return;
    worth_keeping_ = false;
    output_->write(block, {});
    worth_keeping_ = true;
  }

  /// Unless it is empty, or a write to it failed.
  void commit() {
    if (worth_keeping_) output_->commit();
  }

 private:
  std::optional<cli::Output> output_;
  bool worth_keeping_ = false;
};

}  // namespace gaussline::live
