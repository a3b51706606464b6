// The text of CSV output (RFC 4180).
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "io/buffered_output.hpp"
#include "io/table/cells.hpp"

namespace gaussline::io {

/// Rows of cells, each of which starts with its frame's time if the source has a rate that would be lost.
class CsvRows {
 public:
  CsvRows(const std::string& path, const Description& source, char delimiter)
      : output_(path, source),
        delimiter_(delimiter),
        to_terminal_(path == "-" && ::isatty(STDOUT_FILENO) != 0),
        rate_hz_(source.rate_from_time_column ? std::nullopt : source.rate_hz) {}

  void start_heading(std::string_view time_heading) {
    if (rate_hz_) add(time_heading);
  }

  void start_frame() {
    if (rate_hz_) add_number(static_cast<double>(frames_++) / *rate_hz_, std::chars_format::general, 12);
  }

  void add(std::string_view text) {
    std::string cell = to_terminal_ ? printable(text) : std::string(text);
    if (looks_like_formula(cell)) cell.insert(0, 1, '\'');
    const auto splits = [](char c) {
      return c == ',' || c == ';' || c == '\t' || c == '\r' || c == '\n' || c == '"';
    };
    if (std::ranges::none_of(cell, splits) && !cell.starts_with('#') && !cell.starts_with('%'))
      return add_plain(cell);
    add_plain("\"");
    for (const char c : cell) row_.append(c == '"' ? 2 : 1, c);
    row_ += '"';
  }

  void add(std::floating_point auto number) { std::isnan(number) ? add_plain("NaN") : add_number(number); }

  void add_plain(std::string_view text) {
    if (std::exchange(in_row_, true)) row_ += delimiter_;
    row_ += text;
  }

  void end_row() {
    row_ += '\n';
    output_.append(row_);
    row_.clear();
    in_row_ = false;
  }

  BufferedOutput& output() { return output_; }

 private:
  void add_number(auto number, auto... form) {
    std::array<char, 32> digits;
    add_plain(
        {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, form...).ptr});
  }

  BufferedOutput output_;
  char delimiter_;
  bool to_terminal_;
  std::optional<double> rate_hz_;
  std::string row_;
  bool in_row_ = false;
  std::uint64_t frames_ = 0;
};

inline constexpr std::string_view kTimeHeading = "time (s)";

inline bool has_cell(const Extras& extras, std::size_t frame, std::size_t column) {
  return column < extras.columns && (frame + 1) * extras.columns <= extras.cells.size();
}

inline std::string_view carried_cell(const Extras& extras, std::size_t frame, std::size_t column) {
  if (!has_cell(extras, frame, column))
    throw UsageError("a table's text columns need the extras of each frame");
  return extras.cell(frame, column);
}

}  // namespace gaussline::io
