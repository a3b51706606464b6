#include "io/table/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/channel_names.hpp"
#include "io/limits.hpp"
#include "io/table/columns.hpp"
#include "io/table/dialect.hpp"
#include "io/table/timing.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

bool is_bracketed(std::string_view text) {
  return text.size() >= 2 && contains("([", text.front()) && contains(")]", text.back());
}

/// Without the single quotes that PhysioNet puts round it, or the one that guards it from a spreadsheet.
std::string bare_name(std::string_view text) {
  if (text.size() >= 2 && text.front() == '\'' && text.back() == '\'') {
    return std::string(text.substr(1, text.size() - 2));
  }
  return std::string(text.starts_with('\'') && looks_like_formula(text.substr(1)) ? text.substr(1) : text);
}

bool looks_like_unit(const Cell& cell) {
  const std::string unit = bare_name(cell.text);
  return is_bracketed(unit) || seconds_in_unit(unit) || contains(unit, '/') || unit.starts_with("\u00B0") ||
         is_one_of(unit, {"-",  "%", "V",  "mV", "uV",  "\u00B5V", "Volt", "A",    "mA", "W",
                          "kW", "N", "Nm", "Pa", "hPa", "kPa",     "bar",  "g",    "kg", "m",
                          "mm", "K", "Hz", "dB", "rpm", "ppm",     "deg",  "degC", "rad"});
}

/// Whether `lower` gives units or details for the names in `upper`, and is not itself the names.
bool qualifies(const Row& lower, const Row& upper) {
  std::set<std::string_view> distinct;
  for (const Cell& cell : lower.cells) {
    if (!cell.text.empty()) distinct.insert(cell.text);
  }
  return upper.filled() >= lower.filled() &&
         (distinct.size() < lower.filled() || std::ranges::any_of(lower.cells, looks_like_unit));
}

/// With spaces for delimiters, "Time (s)" is still one name.
Row with_units_joined(Row row) {
  std::vector<Cell> cells;
  for (Cell& cell : row.cells) {
    if (!cells.empty() && is_bracketed(cell.text) && !is_bracketed(cells.back().text)) {
      cells.back().text += ' ' + cell.text;
    } else {
      cells.push_back(std::move(cell));
    }
  }
  row.cells = std::move(cells);
  return row;
}

class LayoutFinder {
 public:
  LayoutFinder(std::span<const SampledLine> lines, char delimiter, const InputFile& file)
      : lines_(lines), file_(file), rows_(split_rows(lines, delimiter)), size_(usual_size(rows_)) {
    layout_.delimiter = delimiter;
  }

  Layout find() {
    if (size_ > kMaxTableColumns) file_.fail(fmt::format("has more than {} columns", kMaxTableColumns));
    survey_columns();
    first_ = std::ranges::find_if(rows_, [&](const Row& row) { return is_data(row); }) - rows_.begin();
    // A header such as "Channel 1,Channel 2" with nothing under it has numbers between its spaces.
    const bool lone_header =
        rows_.size() == 1 && layout_.delimiter == ' ' && rows_[0].count(CellKind::kText) > 0;
    if (first_ == rows_.size() || lone_header) file_.fail("has no rows of numbers");
    if (!find_header() && !find_numbered_header()) {
      include_malformed_rows();
      if (!find_comment_header()) refuse_misfit_header();
    }
    layout_.first_data_line = rows_[first_].line;
    collect_data_rows();
    layout_.names.resize(std::max(layout_.names.size(), width_));
    layout_.units.resize(layout_.names.size());
    layout_.style = detect_number_style(layout_.rows, layout_.delimiter);
    for (std::size_t line = 0; line < layout_.first_data_line && !layout_.declared_rate_hz; ++line) {
      if (line != layout_.header_line)
        layout_.declared_rate_hz = declared_rate_hz(lines_[line].text, layout_.style);
    }
    return std::move(layout_);
  }

 private:
  /// Which columns hold numbers and which dates, going by the later rows, where the preamble is over.
  void survey_columns() {
    std::vector<const Row*> usual;
    for (const Row& row : rows_) {
      if (row.cells.size() == size_ && row.count(CellKind::kNumber) > 0) usual.push_back(&row);
    }
    if (usual.size() > 8) usual.erase(usual.begin(), usual.begin() + std::ssize(usual) / 2);
    for (std::size_t column = 0; column < size_; ++column) {
      const auto count = [&](CellKind kind) {
        return std::ranges::count(usual, kind, [&](const Row* row) { return (*row)[column].kind; });
      };
      const auto numbers = count(CellKind::kNumber);
      const auto moments = count(CellKind::kMoment);
      const auto texts = count(CellKind::kText);
      if (numbers > 0 && numbers >= moments + texts) numeric_.push_back(column);
      if (moments > numbers && moments >= texts) dated_.push_back(column);
    }
    for (const Row* row : usual) width_ = std::max(width_, row->width());
  }

  void collect_data_rows() {
    if (numeric_.front() > 0 && (dated_.empty() || dated_.front() > 0)) layout_.labelled_row_size = size_;
    // A labelled row just under the header was passed over as a comment.
    std::size_t& first_line = layout_.first_data_line;
    const std::size_t preamble_end = first_ == 0 ? 0 : rows_[first_ - 1].line + 1;
    while (first_line > preamble_end && !layout_.is_comment(lines_[first_line - 1].text)) --first_line;
    for (std::size_t line = first_line; line < lines_.size(); ++line) {
      if (layout_.is_comment(lines_[line].text)) continue;
      Row row = split_row(lines_[line].text, layout_.delimiter);
      row.line = line;
      if (row.filled() > 0) layout_.rows.push_back(std::move(row));
    }
  }

  static std::size_t count_in(const Row& row, const std::vector<std::size_t>& columns, CellKind kind) {
    return std::ranges::count(columns, kind, [&](std::size_t column) { return row[column].kind; });
  }

  [[nodiscard]] bool has_values(const Row& row) const {
    return count_in(row, numeric_, CellKind::kNumber) + count_in(row, dated_, CellKind::kMoment) > 0;
  }

  [[nodiscard]] bool is_data(const Row& row) const {
    return count_in(row, numeric_, CellKind::kNumber) > 0 && row.cells.size() > numeric_.back() &&
           count_in(row, numeric_, CellKind::kText) + count_in(row, numeric_, CellKind::kMoment) +
                   count_in(row, dated_, CellKind::kText) ==
               0 &&
           !declared_rate_hz(lines_[row.line].text, {});
  }

  /// R writes no name above its column of row names, which are quoted or count from 1.
  [[nodiscard]] bool lacks_name_for_row_names(const Row& header) const {
    const Cell& first = rows_[first_][0];
    return header.cells.size() + 1 == size_ && width_ == size_ &&
           (first.kind != CellKind::kNumber || lines_[rows_[first_].line].text.starts_with('"') ||
            (size_ > 2 && first.text == "1" && first_ + 1 < rows_.size() &&
             rows_[first_ + 1][0].text == "2"));
  }

  /// The row, lined up with the columns, if it could be their names.
  [[nodiscard]] std::optional<Row> as_header(Row row) const {
    const bool spaced = layout_.delimiter == ' ';
    if (spaced && row.cells.size() > size_) row = with_units_joined(std::move(row));
    if (lacks_name_for_row_names(row)) row.cells.insert(row.cells.begin(), Cell{});
    const std::size_t named =
        count_in(row, numeric_, CellKind::kText) + count_in(row, dated_, CellKind::kText);
    const std::size_t nameless_index = row[0].text.empty() && numeric_.front() == 0 ? 1 : 0;
    const bool fits = spaced ? row.cells.size() == size_ : row.cells.size() > numeric_.back();
    if (!fits || has_values(row) || 2 * named <= numeric_.size() + dated_.size() - nameless_index)
      return std::nullopt;
    return row;
  }

  void take_names(const Row& header) {
    if (header.cells.size() > kMaxTableColumns)
      file_.fail(fmt::format("has more than {} columns", kMaxTableColumns));
    layout_.header_line = header.line;
    for (std::size_t column = 0; column < header.width(); ++column) {
      layout_.names.push_back(bare_name(header[column].text));
    }
  }

  void take_units(const Row& units) {
    layout_.has_units_row = true;
    for (const Cell& cell : units.cells) {
      const std::string unit = cell.text == "-" ? "" : bare_name(cell.text);
      layout_.units.emplace_back(is_bracketed(unit) ? bracketed_unit(unit) : unit);
    }
  }

  /// Under the header, a row of words or dashes is not yet data. One of NaN, or with a time, is.
  [[nodiscard]] bool is_subheading(const Row& row) const {
    const auto dashes = static_cast<std::size_t>(std::ranges::count(row.cells, "-", &Cell::text));
    const bool timed = !dated_.empty() || std::ranges::any_of(layout_.names, names_time);
    return !has_values(row) &&
           (count_in(row, numeric_, CellKind::kText) > 0 || (timed && dashes == row.filled()));
  }

  bool find_header() {
    std::size_t index = first_;
    std::optional<Row> header;
    while (index > 0 && !header) header = as_header(rows_[--index]);
    if (!header) return false;
    for (std::optional<Row> upper;
         index > 0 && (upper = as_header(rows_[index - 1])) && qualifies(*header, *upper);) {
      header = upper;
      --index;
    }
    take_names(*header);
    for (++index; index < first_ && is_subheading(rows_[index]); ++index) {
      if (!layout_.has_units_row && rows_[index].filled() > 0) take_units(rows_[index]);
    }
    first_ = index;
    return true;
  }

  /// Names that are numbers: "x,y,2024", "time,1,2", or the "0,1,2" and ",0,1,2" of pandas.
  bool find_numbered_header() {
    if (const Row* above = first_ > 0 ? &rows_[first_ - 1] : nullptr;
        above != nullptr && above->cells.size() == size_ && above->filled() >= width_ &&
        (names_time((*above)[0].text) || 2 * above->count(CellKind::kText) > width_)) {
      take_names(*above);
      return true;
    }
    const Row& row = rows_[first_];
    const std::size_t index_columns = row[0].text.empty() ? 1 : 0;
    if (first_ + 1 == rows_.size() || row.cells.size() < 2) return false;
    bool fractions_below = true;
    for (std::size_t column = index_columns; column < row.cells.size(); ++column) {
      if (row[column].text != std::to_string(column - index_columns)) return false;
      fractions_below = fractions_below && !std::ranges::all_of(rows_[first_ + 1][column].text, is_digit);
    }
    if (index_columns == 0 && !fractions_below) return false;
    take_names(rows_[first_++]);
    return true;
  }

  /// With no header, a first row that is mostly numbers is data, and any fault in it must be reported.
  void include_malformed_rows() {
    for (; first_ > 0; --first_) {
      const Row& row = rows_[first_ - 1];
      if (row.filled() == 0 || 2 * row.count(CellKind::kText) > row.filled() ||
          row.count(CellKind::kNumber) + row.count(CellKind::kMissing) == 0 ||
          declared_rate_hz(lines_[row.line].text, {})) {
        return;
      }
    }
  }

  /// As numpy.savetxt and gnuplot have it: "# t x y".
  bool find_comment_header() {
    if (rows_[first_].line == 0) return false;
    const std::size_t line = rows_[first_].line - 1;
    const std::string& text = lines_[line].text;
    const std::size_t mark = comment_mark_size(text);
    if (mark == 0 || text.find_first_of(":=") != std::string::npos) return false;
    std::optional<Row> header = as_header(split_row(text.substr(mark), layout_.delimiter));
    if (!header || header->width() > width_) return false;
    header->line = line;
    take_names(*header);
    return true;
  }

  /// Too few names are a sign of decimal commas between commas, which would read as twice the columns.
  void refuse_misfit_header() const {
    if (first_ == 0 || layout_.delimiter == ' ') return;
    const Row& above = rows_[first_ - 1];
    if (above.filled() < 2 || above.count(CellKind::kText) < above.filled() || above.cells.size() >= size_)
      return;
    file_.fail(fmt::format("line {} has {} cells, but the header on line {} has {}",
                           lines_[rows_[first_].line].number, rows_[first_].cells.size(),
                           lines_[above.line].number, above.cells.size()));
  }

  std::span<const SampledLine> lines_;
  const InputFile& file_;
  std::vector<Row> rows_;
  /// The usual count of cells in a row, and the count without empty ones at the end.
  std::size_t size_;
  std::size_t width_ = 0;
  std::vector<std::size_t> numeric_;
  std::vector<std::size_t> dated_;
  /// The first row of data.
  std::size_t first_ = 0;
  Layout layout_;
};

/// One name above "1,5" and "2,25" is one column with decimal commas.
bool is_one_column_with_commas(const Layout& layout, std::span<const SampledLine> lines) {
  if (layout.delimiter != ',' || layout.names.size() > 2 || layout.first_data_line == 0) return false;
  const std::string& above = lines[layout.first_data_line - 1].text;
  const auto is_cut_in_two = [](const Row& row) { return row.cells.size() == 2; };
  return comment_mark_size(above) == 0 && !contains(above, ',') &&
         std::ranges::any_of(layout.rows, is_cut_in_two) &&
         std::ranges::all_of(layout.rows, [&](const Row& row) {
           const std::string& text = lines[row.line].text;
           return !contains(text, '.') && number_in(text, {',', true});
         });
}

}  // namespace

bool Layout::is_comment(std::string_view line) const {
  if (comment_mark_size(line) == 0) return false;
  if (!labelled_row_size) return true;
  const Row row = split_row(std::string(line), delimiter);
  return row.cells.size() != labelled_row_size || row.count(CellKind::kNumber) == 0 ||
         row[0].text.size() == 1;
}

Layout find_layout(std::span<const SampledLine> lines, const InputFile& file) {
  Layout layout = LayoutFinder(lines, detect_delimiter(lines), file).find();
  return is_one_column_with_commas(layout, lines) ? LayoutFinder(lines, ';', file).find() : layout;
}

}  // namespace gaussline::io
