// Finds a table's header, units and first row of data among titles, comments and notes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "io/table/cells.hpp"
#include "io/table/lines.hpp"

namespace gaussline::io {

struct Layout {
  char delimiter = ',';
  NumberStyle style;
  /// One for each column, and empty where the table has none.
  std::vector<std::string> names;
  std::vector<std::string> units;
  bool has_units_row = false;
  /// Places among the sampled lines.
  std::optional<std::size_t> header_line;
  std::size_t first_data_line = 0;
  /// The sampled rows of data that are not blank.
  std::vector<Row> rows;
  std::optional<double> declared_rate_hz;
  /// If the first column is text: the cells in a row.
  std::optional<std::size_t> labelled_row_size;

  /// A line with a comment's mark is a row after all if it fits the table, as one labelled "#12" does.
  [[nodiscard]] bool is_comment(std::string_view line) const;
};

Layout find_layout(std::span<const SampledLine> lines, const InputFile& file);

}  // namespace gaussline::io
