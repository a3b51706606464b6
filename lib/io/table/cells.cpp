#include "io/table/cells.hpp"

#include <algorithm>

#include "io/limits.hpp"
#include "io/table/cell_cursor.hpp"
#include "io/table/timing.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

constexpr std::size_t kLongestNumber = 400;

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// Such as -12,345,678: one to three digits that do not start with 0, then groups of three.
bool is_grouped(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text.size() - at) % 4 == 0 ? text[at] != separator : !is_digit(text[at])) return false;
  }
  return true;
}

/// Typographic minus signs become "-", and no-break spaces and Swiss apostrophes become spaces.
std::string ascii_spelling(std::string_view cell) {
  std::string text(cell);
  using Swap = std::pair<std::string_view, const char*>;
  for (const auto& [from, to] : {Swap{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"'", " "}}) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;)
      text.replace(at, from.size(), to);
  }
  return text;
}

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::kEmpty;
  if (is_missing(cell)) return CellKind::kMissing;
  if (number_in(cell, {.certain = true})) return CellKind::kNumber;
  return parse_moment(cell) ? CellKind::kMoment : CellKind::kText;
}

}  // namespace

bool is_missing(std::string_view cell) {
  return cell.empty() ||
         (cell.size() <= 9 && !is_digit(cell.back()) &&
          is_one_of(lowercase(cell),
                    {"nan",  "-nan",    "+nan",    "-nan(ind)", "na",     "n/a",    "<na>",  "null",
                     "none", "-",       "--",      "---",       "\u2013", "\u2014", "?",     "#n/a",
                     "#nv",  "#div/0!", "#value!", "#num!",     "#ref!",  "#name?", "#null!"}));
}

bool looks_like_formula(std::string_view cell) {
  return cell.size() > 1 && contains("=+-@\t\r", cell.front()) && !to_double(cell);
}

char evident_decimal_mark(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const char mark = cell[last];
  if (!is_grouped(ascii_spelling(cell), mark)) return mark;
  return cell.find(mark) == last ? '\0' : other_mark(mark);
}

std::optional<std::string> plain_number(std::string_view cell, NumberStyle style) {
  if ((style.decimal_mark == '.' || !contains(cell, '.')) && to_double(cell)) return std::string(cell);
  if (cell.size() > kLongestNumber) return std::nullopt;
  std::string text = ascii_spelling(cell);
  char mark = evident_decimal_mark(cell);
  if (mark == 0) {
    mark = style.decimal_mark;
    if (!style.certain && contains(text, other_mark(mark))) return std::nullopt;
  }
  for (const char separator : {other_mark(mark), ' '}) {
    std::string whole = text.substr(0, text.find(mark));
    if (!is_grouped(whole, separator)) continue;
    const std::string fraction = text.substr(whole.size());
    std::erase(whole, separator);
    text = whole + fraction;
  }
  std::ranges::replace(text, mark, '.');
  if (!to_double(text)) return std::nullopt;
  return text;
}

std::optional<double> number_in(std::string_view cell, NumberStyle style) {
  const std::optional<std::string> plain = plain_number(cell, style);
  return plain ? to_double(*plain) : std::nullopt;
}

const Cell& Row::operator[](std::size_t column) const {
  static const Cell absent;
  return column < cells.size() ? cells[column] : absent;
}

std::size_t Row::count(CellKind kind) const { return std::ranges::count(cells, kind, &Cell::kind); }

std::size_t Row::width() const {
  std::size_t size = cells.size();
  while (size > 0 && cells[size - 1].kind == CellKind::kEmpty) --size;
  return size;
}

Row split_row(std::string line, char delimiter) {
  Row row;
  for (CellCursor cursor(line, delimiter); !cursor.done() && row.cells.size() <= kMaxTableColumns;) {
    const std::span<char> cell = cursor.next();
    const std::string_view text(cell.data(), cell.size());
    row.cells.push_back({std::string(text), kind_of(text)});
  }
  return row;
}

}  // namespace gaussline::io
