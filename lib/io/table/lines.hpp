// Cuts text into lines at LF, CRLF or CR. A line end inside a quoted cell does not count.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace gaussline::io {

template <class Text>
struct BasicLine {
  Text text;
  /// From 1, as an editor counts.
  std::uint64_t number;
  /// False if the input stops without a line end.
  bool terminated;
};

using Line = BasicLine<std::string_view>;
using SampledLine = BasicLine<std::string>;

/// The length of the "#", "%" or "//" that starts a comment, with the spaces before it; else 0.
std::size_t comment_mark_size(std::string_view line);

class LineReader {
 public:
  explicit LineReader(InputFile& file);

  /// The next line that is not just spaces. Its text holds until the next call.
  std::optional<Line> next();
  /// The first lines, from which the table's layout is worked out.
  std::vector<SampledLine> sample();
  /// Whether `next` has something to go on without waiting.
  [[nodiscard]] bool ready(int within_ms = 0) const;

 private:
  std::size_t find_line_end();

  InputFile& file_;
  std::uint64_t next_number_ = 1;
  bool after_return_ = false;
};

}  // namespace gaussline::io
