// What a cell's text means.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gaussline::io {

/// Empty, NaN, NA, a dash, a spreadsheet's error value and the like.
bool is_missing(std::string_view cell);

/// Whether a spreadsheet would run it.
bool looks_like_formula(std::string_view cell);

struct NumberStyle {
  char decimal_mark = '.';
  /// Whether the table has shown this mark beyond doubt, so that the other one in 1,234 or 1.234 must be
  /// there for thousands.
  bool certain = false;
};

/// The decimal mark that a number must have been written with; 0 if it has none, or reads both ways.
char evident_decimal_mark(std::string_view cell);

/// A number respelled with a decimal point, an ASCII minus and no grouping. It is never longer than the cell.
std::optional<std::string> plain_number(std::string_view cell, NumberStyle style);
std::optional<double> number_in(std::string_view cell, NumberStyle style);

enum class CellKind { kEmpty, kMissing, kNumber, kMoment, kText };

struct Cell {
  std::string text;
  CellKind kind = CellKind::kEmpty;
};

struct Row {
  std::vector<Cell> cells;
  /// Its place among the sampled lines.
  std::size_t line = 0;

  /// An empty cell past the end.
  [[nodiscard]] const Cell& operator[](std::size_t column) const;
  [[nodiscard]] std::size_t count(CellKind kind) const;
  [[nodiscard]] std::size_t filled() const { return cells.size() - count(CellKind::kEmpty); }
  /// Without the empty cells at its end.
  [[nodiscard]] std::size_t width() const;
};

/// Stops one cell past the limit on columns.
Row split_row(std::string line, char delimiter);

}  // namespace gaussline::io
