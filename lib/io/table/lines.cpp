#include "io/table/lines.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstring>

#include "io/limits.hpp"
#include "io/table/cells.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

/// A quote opens a cell only at the cell's start: the one in `5" disk` is an inch sign.
bool opens_cell(std::string_view before) {
  const std::size_t last = before.find_last_not_of(' ');
  return last == std::string_view::npos ||
         (contains(",;\t|", before[last]) && comment_mark_size(before) == 0);
}

}  // namespace

std::size_t comment_mark_size(std::string_view line) {
  const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
  line.remove_prefix(indent);
  if (line.starts_with("//")) return indent + 2;
  if (line.empty() || (line.front() != '#' && line.front() != '%')) return 0;
  return is_missing(line.substr(0, line.find_first_of(",;\t| "))) ? 0 : indent + 1;
}

LineReader::LineReader(InputFile& file) : file_(file) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (file_.peek(kByteOrderMark.size()).starts_with(kByteOrderMark)) file_.skip(kByteOrderMark.size());
}

std::size_t LineReader::find_line_end() {
  const std::uint64_t number = next_number_;
  bool in_quotes = false;
  std::size_t after_closing = 0;
  const auto fail_unclosed = [&] { file_.fail(fmt::format("line {}: a quote is never closed", number)); };
  for (std::size_t at = 0;;) {
    const std::string_view bytes = file_.peek(at + 1);
    if (at == bytes.size()) {
      if (in_quotes) fail_unclosed();
      return at;
    }
    at += std::strcspn(&bytes[at], "\r\n\"");
    if (at > kMaxLineBytes) {
      if (in_quotes) fail_unclosed();
      file_.fail(
          fmt::format("line {} is longer than the limit of {} MiB", number, kMaxLineBytes / kMebibyte));
    }
    if (at == bytes.size()) continue;
    const char stop = bytes[at];
    if (stop == '\0') {
      file_.fail(fmt::format("line {} has a NUL byte; a table must be saved as UTF-8 text", next_number_));
    }
    if (stop == '"') {
      // A doubled quote closes the cell and opens it again.
      if (in_quotes) after_closing = at + 1;
      in_quotes = !in_quotes && (at == after_closing || opens_cell(bytes.substr(0, at)));
    } else if (!in_quotes) {
      return at;
    }
    next_number_ += stop == '\n' ? 1 : 0;
    ++at;
  }
}

std::optional<Line> LineReader::next() {
  for (;;) {
    // Looking for the LF of a CRLF any earlier would hold back a live stream's line.
    if (after_return_ && file_.peek(1).starts_with('\n')) file_.skip(1);
    const std::uint64_t number = next_number_;
    const std::size_t size = find_line_end();
    const std::string_view bytes = file_.peek(0);
    if (bytes.empty()) return std::nullopt;
    const bool terminated = size < bytes.size();
    const bool crlf = bytes.substr(size).starts_with("\r\n");
    after_return_ = terminated && bytes[size] == '\r' && !crlf;
    file_.skip(size + (terminated ? 1 : 0) + (crlf ? 1 : 0));
    ++next_number_;
    const std::string_view text = bytes.substr(0, size);
    if (text.find_first_not_of(' ') != std::string_view::npos) return Line{text, number, terminated};
  }
}

std::vector<SampledLine> LineReader::sample() {
  constexpr std::size_t kWantedRows = 1000;
  constexpr std::size_t kEnoughRows = 32;
  constexpr std::size_t kMostLines = 100'000;
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(2);

  std::vector<SampledLine> lines;
  std::size_t rows = 0;
  std::size_t bytes = 0;
  while (rows < kWantedRows && lines.size() < kMostLines &&
         bytes < (rows < kEnoughRows ? 16 : 1) * kMebibyte) {
    // A slow logger is not kept waiting for a thousand rows.
    const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(deadline - Clock::now());
    if (rows >= kEnoughRows && !ready(std::max(0, static_cast<int>(left.count())))) break;
    const std::optional<Line> line = next();
    if (!line) break;
    lines.push_back({std::string(line->text), line->number, line->terminated});
    rows += comment_mark_size(line->text) == 0 ? 1 : 0;
    bytes += line->text.size();
  }
  return lines;
}

bool LineReader::ready(int within_ms) const {
  return !file_.peek(0).empty() || file_.ready_within(within_ms);
}

}  // namespace gaussline::io
