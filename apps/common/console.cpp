#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "gaussline/io.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kBarCells = 30;
constexpr std::chrono::milliseconds kRedrawEvery{100};

bool quiet_requested = false;

// Unlike fmt::print, this cannot throw: a closed standard error is no reason to lose the work.
void to_standard_error(const std::string& text) { std::fputs(text.c_str(), stderr); }

std::size_t code_points(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

void declare_quiet(Options& options) {
  options.flag("-q,--quiet", quiet_requested, "Print only warnings and errors");
}

void print_result(std::string_view text) {
  io::OutputFile standard_output("-");
  standard_output.write(text);
  standard_output.commit();
}

void say(std::string_view line) {
  if (!quiet_requested) to_standard_error(io::printable(line) + '\n');
}

void warn(std::string_view line) { complain(fmt::format("warning: {}", line)); }

void complain(std::string_view line) {
  to_standard_error(fmt::format("gaussline: {}\n", io::printable(line)));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_extent(std::size_t channels, std::uint64_t frames, std::optional<double> rate_hz) {
  std::string text = fmt::format("{}, {}", counted(channels, "channel"), counted(frames, "frame"));
  if (rate_hz)
    text += fmt::format(" ({:.7g} s at {:.9g} Hz)", static_cast<double>(frames) / *rate_hz, *rate_hz);
  return text;
}

std::vector<std::string> tabulate(const std::vector<std::vector<std::string>>& rows,
                                  std::string_view alignments) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < alignments.size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, code_points(row[column]));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string& cell = rows[row][column];
      const std::string padding(width - code_points(cell), ' ');
      lines[row] += "  " + (alignments[column] == '<' ? cell + padding : padding + cell);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

ProgressBar::ProgressBar(std::string label, std::optional<std::uint64_t> total_frames)
    : label_(std::move(label)),
      total_frames_(total_frames.value_or(0)),
      enabled_(!quiet_requested && isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (drawn_ != started_) to_standard_error("\r\x1b[K");
}

void ProgressBar::show(std::uint64_t frames) {
  if (!enabled_ || Clock::now() - drawn_ < kRedrawEvery) return;
  drawn_ = Clock::now();
  std::string progress = counted(frames, "frame");
  if (frames > 0 && frames <= total_frames_) {
    const double share = static_cast<double>(frames) / static_cast<double>(total_frames_);
    const double elapsed_s = std::chrono::duration<double>(drawn_ - started_).count();
    progress =
        fmt::format("[{:<{}}] {:3.0f}%, {:.0f} s left", std::string(frames * kBarCells / total_frames_, '='),
                    kBarCells, 100 * share, elapsed_s * (1 / share - 1));
  }
  to_standard_error(fmt::format("\r{} {}\x1b[K", label_, progress));
}

}  // namespace gaussline::cli
