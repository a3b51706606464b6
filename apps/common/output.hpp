// The way out of every command that writes a recording.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "channel_picker.hpp"
#include "command.hpp"
#include "gaussline/io.hpp"
#include "write_behind.hpp"

namespace gaussline::cli {

struct OutputOptions {
  std::string path{};
  std::string format{};

  void declare(Options& options, bool required = true);
};

/// Throws std::invalid_argument if two of a command's outputs are one file. Empty paths are unused options.
void require_distinct_outputs(const std::vector<std::string>& paths);

/// Says that the file now holds `extent`, or that an interrupt cut it short.
void report_written(const std::string& path, const std::string& extent);

class Output {
 public:
  /// `blocks` describes what `write` is given, and `order` picks the channels to keep from it.
  Output(const OutputOptions& options, io::Description blocks, const ChannelList& order);

  template <class Sample>
  void write(FrameView<Sample> block, const io::Extras& extras) {
    const auto now = [this](FrameView<Sample> frames, const io::Extras& with) {
      writer_->write(picker_(frames), with);
    };
    // Samples that are only copied take less time to write than to hand to another core.
    writer_->writes_text() ? behind_(block, extras, now) : now(block, extras);
    frames_ += block.frames();
  }

  /// Makes the file appear, and says what it holds.
  void commit();

 private:
  std::string path_;
  std::size_t channels_;
  std::optional<double> rate_hz_;
  ChannelPicker picker_;
  std::unique_ptr<io::Writer> writer_;
  std::uint64_t frames_ = 0;
  WriteBehind behind_;
};

}  // namespace gaussline::cli
