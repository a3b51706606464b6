// All that the command says. Results go to standard output, and the rest to standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"

namespace gaussline::cli {

/// Adds --quiet, which stops `say` and the progress bar.
void declare_quiet(Options& options);

/// Throws if it cannot be written.
void print_result(std::string_view text);

// Each of these prints one line, made safe for a terminal.
void say(std::string_view line);
void warn(std::string_view line);
void complain(std::string_view line);

/// "1 frame", "2 frames".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// "2 channels, 96000 frames (2 s at 48000 Hz)".
[[nodiscard]] std::string describe_extent(std::size_t channels, std::uint64_t frames,
                                          std::optional<double> rate_hz);

/// Lines of aligned columns. `alignments` has '<' or '>' for each column.
[[nodiscard]] std::vector<std::string> tabulate(const std::vector<std::vector<std::string>>& rows,
                                                std::string_view alignments);

/// Drawn only on a terminal, and wiped when it is destroyed.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::optional<std::uint64_t> total_frames);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::uint64_t frames);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::uint64_t total_frames_;
  bool enabled_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace gaussline::cli
