// Walks along a line's cells (RFC 4180, with any delimiter and with padding).
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include "gaussline/io/description.hpp"
#include "io/table/short_decimal.hpp"
#include "io/text.hpp"

namespace gaussline::io {

/// It edits the line in place, to undo quoting. The delimiter ' ' stands for any run of spaces and tabs.
class CellCursor {
 public:
  CellCursor(std::span<char> line, char delimiter)
      : at_(line.data()), end_(line.data() + line.size()), delimiter_(delimiter) {
    skip_padding();
  }

  [[nodiscard]] bool done() const { return done_; }

  std::span<char> next() {
    char* begin = at_;
    char* out = at_ != end_ && *at_ == '"' ? unquote() : at_;
    while (at_ != end_ && !is_delimiter(*at_)) *out++ = *at_++;
    while (out != begin && is_blank(out[-1])) --out;
    while (out != begin && is_blank(*begin)) ++begin;
    pass_delimiter();
    return {begin, out};
  }

  /// The fast way: takes up to `count` cells for as long as they are plain, finite numbers, and returns how
  /// many. Each gets a decimal point, and its place is counted from `origin`. The line must be followed by
  /// `kShortDecimalReach` NULs.
  [[gnu::noinline]] std::size_t next_numbers(char decimal_mark, std::size_t count, double* values,
                                             Extras::Extent* extents, const char* origin) {
    // A copy can stay in registers, where this object would be reloaded after every character stored.
    CellCursor cursor = *this;
    std::size_t taken = 0;
    for (; taken < count && !cursor.done_; ++taken) {
      const std::size_t size = cursor.parse_number(decimal_mark, values[taken]);
      if (size == 0) break;
      extents[taken] = {static_cast<std::uint32_t>(cursor.at_ - origin), static_cast<std::uint32_t>(size)};
      cursor.at_ += size;
      cursor.pass_delimiter();
    }
    *this = cursor;
    return taken;
  }

 private:
  [[nodiscard]] bool is_delimiter(char c) const {
    return c == delimiter_ || (delimiter_ == ' ' && c == '\t');
  }

  [[nodiscard]] bool ends_cell(const char* stop) const { return is_delimiter(*stop) || stop == end_; }

  /// The size of the cell ahead if it is a plain, finite number; else 0.
  std::size_t parse_number(char decimal_mark, double& value) {
    const ShortDecimal number = parse_short_decimal(at_, decimal_mark);
    if (number.size == 0 || !ends_cell(at_ + number.size))
      return parse_long_number(*this, decimal_mark, value);
    if (decimal_mark != '.' && number.mark < number.size) at_[number.mark] = '.';
    value = number.value;
    return number.size;
  }

  [[gnu::noinline]] static std::size_t parse_long_number(CellCursor cursor, char decimal_mark,
                                                         double& value) {
    const auto [stop, error] = fast_float::from_chars_advanced(
        cursor.at_, cursor.end_, value, fast_float::parse_options(fast_float::general, decimal_mark));
    if (error != std::errc() || !cursor.ends_cell(stop) || !std::isfinite(static_cast<float>(value)))
      return 0;
    const std::span<char> cell(cursor.at_, stop - cursor.at_);
    if (decimal_mark != '.') std::ranges::replace(cell, decimal_mark, '.');
    return cell.size();
  }

  void skip_padding() {
    while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && delimiter_ != '\t'))) ++at_;
  }

  void pass_delimiter() {
    done_ = at_ == end_;
    if (done_) return;
    ++at_;
    skip_padding();
    done_ = at_ == end_ && delimiter_ == ' ';
  }

  /// Moves the quoted text over its opening quote, and returns its end.
  char* unquote() {
    char* out = at_++;
    while (at_ != end_) {
      if (*at_ == '"' && (++at_ == end_ || *at_ != '"')) break;
      *out++ = *at_++;
    }
    return out;
  }

  char* at_;
  char* end_;
  char delimiter_;
  bool done_ = false;
};

}  // namespace gaussline::io
