// Walks along a line's cells (RFC 4180, with any delimiter and with padding).
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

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

  /// The fast way, for a cell that is a plain, finite number. For any other it returns nothing and stays put.
  std::span<char> next_number(char decimal_mark, float& value) {
    const auto [stop, error] = fast_float::from_chars_advanced(
        at_, end_, value, fast_float::parse_options(fast_float::general, decimal_mark));
    if (error != std::errc() || (stop != end_ && !is_delimiter(*stop)) || !std::isfinite(value)) return {};
    const std::span<char> cell(at_, stop - at_);
    if (decimal_mark != '.') std::ranges::replace(cell, decimal_mark, '.');
    at_ += cell.size();
    pass_delimiter();
    return cell;
  }

 private:
  [[nodiscard]] bool is_delimiter(char c) const {
    return c == delimiter_ || (delimiter_ == ' ' && c == '\t');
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
