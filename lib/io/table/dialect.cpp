#include "io/table/dialect.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "io/text.hpp"

namespace gaussline::io {
namespace {

constexpr std::size_t kJudgedRows = 48;

/// Signs of each way to spell a number.
struct MarkEvidence {
  std::size_t points = 0;
  std::size_t commas = 0;
  /// Such as 1,234.
  bool doubtful_comma = false;
  std::set<std::size_t> columns_with_doubtful_point;
  std::set<std::size_t> columns_with_hundreds;

  void add(const std::string& number, std::size_t column) {
    if (const char mark = evident_decimal_mark(number); mark != 0) {
      ++(mark == '.' ? points : commas);
    } else if (contains(number, ',')) {
      doubtful_comma = true;
    } else if (contains(number, '.')) {
      columns_with_doubtful_point.insert(column);
    } else if (number.size() == 3 && is_digit(number.front())) {
      columns_with_hundreds.insert(column);
    }
  }

  /// Such as 987 and 1.234 in one column.
  [[nodiscard]] bool points_may_group() const {
    return std::ranges::any_of(columns_with_doubtful_point,
                               [&](std::size_t column) { return columns_with_hundreds.contains(column); });
  }
};

bool has_header(std::span<const SampledLine> lines, char delimiter, std::size_t size) {
  return std::ranges::any_of(
      split_rows(lines.first(std::min(lines.size(), kJudgedRows)), delimiter),
      [&](const Row& row) { return row.cells.size() == size && row.count(CellKind::kText) == size; });
}

}  // namespace

std::vector<Row> split_rows(std::span<const SampledLine> lines, char delimiter) {
  std::vector<Row> rows;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (comment_mark_size(lines[index].text) > 0) continue;
    rows.push_back(split_row(lines[index].text, delimiter));
    rows.back().line = index;
  }
  return rows;
}

std::size_t usual_size(std::span<const Row> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const Row& row : rows) {
    if (row.count(CellKind::kNumber) > 0) ++counts[row.cells.size()];
  }
  std::pair<std::size_t, std::size_t> best;
  for (const auto& [size, count] : counts) best = std::max(best, {count, size});
  return best.second;
}

char detect_delimiter(std::span<const SampledLine> lines) {
  // The end of the sample is the furthest from titles and notes.

  std::size_t first = lines.size();
  std::size_t numbered_lines = 0;
  while (first > 0 && numbered_lines < kJudgedRows) {
    const std::string& text = lines[--first].text;
    numbered_lines += std::ranges::any_of(text, is_digit) && comment_mark_size(text) == 0 ? 1 : 0;
  }

  char best = ',';
  std::pair<double, std::size_t> best_score;
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    const std::vector<Row> rows = split_rows(lines.subspan(first), delimiter);
    const std::size_t size = usual_size(rows);
    std::pair<double, std::size_t> score;
    std::size_t regular = 0;
    for (const Row& row : rows) {
      const std::size_t numbers = row.count(CellKind::kNumber);
      if (numbers == 0 || size == 1 || row.cells.size() != size) continue;
      score.first += static_cast<double>(numbers) / static_cast<double>(numbers + row.count(CellKind::kText));
      score.second += numbers;
      ++regular;
    }
    // Beside semicolons, or a delimiter that the header shares, commas and spaces are parts of cells.
    const bool is_regular = 10 * regular >= 9 * numbered_lines;
    if (regular > 0 && is_regular &&
        (delimiter == ';' || (delimiter != ' ' && has_header(lines, delimiter, size)))) {
      return delimiter;
    }
    if (score > best_score) {
      best = delimiter;
      best_score = score;
    }
  }
  return best;
}

NumberStyle detect_number_style(std::span<const Row> rows, char delimiter) {
  MarkEvidence seen;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (row[column].kind == CellKind::kNumber) seen.add(row[column].text, column);
    }
  }
  if (seen.points + seen.commas > 0) {
    return {seen.commas > seen.points ? ',' : '.', seen.points == 0 || seen.commas == 0};
  }
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  return {delimiter == ';' && (seen.doubtful_comma || seen.points_may_group()) ? ',' : '.', false};
}

}  // namespace gaussline::io
