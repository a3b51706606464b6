// Text tables, a row a frame.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/table/cell_cursor.hpp"
#include "io/table/columns.hpp"
#include "io/table/lines.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

constexpr double kMissingCell = std::numeric_limits<double>::quiet_NaN();
/// A read stops short here, so that long lines cannot make a block's text huge.
constexpr std::size_t kMaxBlockTextBytes = 16 * kMebibyte;

/// What is wrong with a row. Its line number is added where it is caught.
struct RowFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Halfway between two floats, where only the text can tell which is nearer.
bool is_float_tie(double value) {
  constexpr std::uint64_t kTie = std::uint64_t{1} << 28;
  return std::bit_cast<std::uint64_t>(value) % (2 * kTie) == kTie;
}

class TableReader final : public Reader {
 public:
  TableReader(InputFile file, const std::string& text_column)
      : file_(std::move(file)),
        lines_(file_),
        sample_(lines_.sample()),
        layout_(find_layout(sample_, file_)) {
    Columns columns = assign_columns(layout_, text_column);
    for (const std::string& warning : columns.warnings) warnings_.push_back(file_.message(warning));
    description_ = std::move(columns.description);
    description_.files = {file_.path()};
    check_channel_count();

    uses_ = std::move(columns.uses);

    plan_rows();
    next_sampled_ = layout_.first_data_line;
    if (layout_.header_line) header_ = sample_[*layout_.header_line].text;
    extras_.columns = uses_.size();
  }

  [[nodiscard]] bool reads_text() const noexcept override { return true; }

 private:
  void check_channel_count() const {
    const std::size_t channels = description_.channels.size();
    if (channels == 0) {
      const SampledLine& line = sample_[layout_.first_data_line];
      file_.fail(fmt::format("has no column of plain numbers besides its times; line {} is {}", line.number,
                             excerpt(line.text)));
    }
    if (channels > kMaxChannels) {
      file_.fail(fmt::format("has {} columns of numbers, and the limit is {}; a row is a frame", channels,
                             kMaxChannels));
    }
  }

  void plan_rows() {
    values_.resize(uses_.size());
    for (const Channel& channel : description_.channels) channel_columns_.push_back(*channel.column);
    numbers_ahead_.resize(uses_.size() + 1);
    // Between commas, a number with a decimal comma is in quotes, and so takes the slow way.
    if (layout_.delimiter == layout_.style.decimal_mark) return;
    for (std::size_t column = uses_.size(); column-- > 0;) {
      const bool numeric = uses_[column] == ColumnUse::kChannel || uses_[column] == ColumnUse::kTime;
      numbers_ahead_[column] = numeric ? numbers_ahead_[column + 1] + 1 : 0;
    }
  }

  std::optional<Line> next_line() {
    if (next_sampled_ == sample_.size()) return lines_.next();
    const SampledLine& line = sample_[next_sampled_++];
    return Line{line.text, line.number, line.terminated};
  }

  [[nodiscard]] bool is_bare_delimiters(std::string_view line) const {
    return std::ranges::all_of(line,
                               [&](char c) { return c == layout_.delimiter || c == '"' || is_blank(c); });
  }

  /// Whether `line` is one to parse. It keeps count of the others where they matter.
  bool is_row(const Line& line) {
    if (is_bare_delimiters(line.text)) {
      // pandas writes a frame with every sample missing like this. A spreadsheet pads its end the same way,
      // so these count only once another row follows, and only if no time or label is absent with them.
      const bool has_every_cell =
          split_row(std::string(line.text), layout_.delimiter).cells.size() >= uses_.size();
      if (description_.text_columns.empty() && has_every_cell) ++empty_frames_;
      return false;
    }
    if (line.text == header_ && split_row(header_, layout_.delimiter).count(CellKind::kText) > 0) {
      if (!std::exchange(warned_of_header_, true)) {
        warnings_.push_back(
            file_.message(fmt::format("line {} repeats the header; the rows run on past it", line.number)));
      }
      return false;
    }
    return !layout_.is_comment(line.text);
  }

  [[noreturn]] void reject(std::string_view cell, std::size_t column, std::string_view why) const {
    const std::string name =
        layout_.names[column].empty() ? std::to_string(column + 1) : excerpt(layout_.names[column]);
    throw RowFault(fmt::format("{} in column {} {}", excerpt(cell), name, why));
  }

  /// For all but plain numbers. It leaves a number's plain spelling in `cell`.
  double parse_sample(std::span<char>& cell, std::size_t column) const {
    const std::string_view text(cell.data(), cell.size());
    if (is_missing(text)) return kMissingCell;
    const std::optional<std::string> plain = plain_number(text, layout_.style);
    if (!plain) {
      reject(text, column,
             number_in(text, {.certain = true})
                 ? "could have a decimal mark or a thousands separator; save the table without separators"
                 : "is not a number");
    }
    const double value = *to_double(*plain);
    if (std::isinf(static_cast<float>(value)) && is_digit(plain->back())) {
      reject(text, column, "is too large for a 32-bit float");
    }
    cell = cell.first(plain->size());
    std::ranges::copy(*plain, cell.begin());
    return value;
  }

  [[nodiscard]] std::span<char> parse_time(std::span<char> cell, std::size_t column) const {
    const std::string_view text(cell.data(), cell.size());
    if (std::ranges::none_of(text, is_digit) && !is_missing(text)) reject(text, column, "is not a time");
    const std::optional<std::string> plain =
        contains(text, ':') ? std::nullopt : plain_number(text, layout_.style);
    if (!plain) return cell;
    std::ranges::copy(*plain, cell.begin());
    return cell.first(plain->size());
  }

  /// For all but plain numbers.
  Extras::Extent parse_cell(std::span<char> cell, std::size_t column) {
    if (uses_[column] == ColumnUse::kChannel) {
      values_[column] = parse_sample(cell, column);
    } else if (uses_[column] == ColumnUse::kTime) {
      cell = parse_time(cell, column);
    } else if (uses_[column] == ColumnUse::kSpacer && !cell.empty()) {
      uses_[column] = ColumnUse::kText;
      warnings_.push_back(file_.message(
          fmt::format("column {} has no name and starts empty, so it is read as text", column + 1)));
    }
    return {static_cast<std::uint32_t>(cell.data() - extras_.text.data()),
            static_cast<std::uint32_t>(cell.size())};
  }

  void parse_row(std::string_view line) {
    const std::size_t start = extras_.text.size();
    extras_.text += line;
    extras_.text.append(kShortDecimalReach, '\0');
    CellCursor cursor(std::span(extras_.text).subspan(start, line.size()), layout_.delimiter);
    extras_.cells.resize(extras_.cells.size() + uses_.size());
    Extras::Extent* extents = &extras_.cells[extras_.cells.size() - uses_.size()];
    std::size_t column = 0;
    while (column < uses_.size() && !cursor.done()) {
      column += cursor.next_numbers(layout_.style.decimal_mark, numbers_ahead_[column], &values_[column],
                                    &extents[column], extras_.text.data());
      if (column == uses_.size() || cursor.done()) break;
      extents[column] = parse_cell(cursor.next(), column);
      ++column;
    }
    // Notes may be left off the end of a row, and empty cells added.
    bool fits = column > channel_columns_.back();
    for (; !cursor.done(); ++column) fits = cursor.next().empty() && fits;
    if (!fits)
      throw RowFault(fmt::format("it has {} cells, but the table has {} columns", column, uses_.size()));
  }

  /// False for a last line that was cut off.
  bool take_row(const Line& line) {
    try {
      parse_row(line.text);
      return true;
    } catch (const RowFault& fault) {
      const std::string what = fmt::format("line {}: {}", line.number, fault.what());
      if (line.terminated) file_.fail(what);
      warnings_.push_back(file_.message("is truncated; left out the unfinished " + what));
      extras_.cells.resize(extras_.cells.size() - uses_.size());
      return false;
    }
  }

  void give_row(DoubleOutputView out, std::size_t frame) const {
    for (std::size_t c = 0; c < out.channels(); ++c) out(frame, c) = values_[channel_columns_[c]];
  }

  void give_row(OutputView out, std::size_t frame) const {
    for (std::size_t c = 0; c < out.channels(); ++c) {
      const std::size_t column = channel_columns_[c];
      out(frame, c) = static_cast<float>(values_[column]);
      if (!is_float_tie(values_[column])) continue;
      const std::string_view cell = extras_.cell(frame, column);
      fast_float::from_chars(cell.data(), cell.data() + cell.size(), out(frame, c));
    }
  }

  std::size_t read_interleaved(float* samples, std::size_t frames) override {
    return read_rows(interleaved(samples, frames, description_.channels.size()));
  }

  std::size_t read_doubles(DoubleOutputView out) override { return read_rows(out); }

  template <class Sample>
  std::size_t read_rows(FrameView<Sample> out) {
    std::size_t done = 0;
    while (done < out.frames() && extras_.text.size() < kMaxBlockTextBytes) {
      if (!row_) {
        if (done > 0 && next_sampled_ == sample_.size() && !lines_.ready()) break;
        row_ = next_line();
        if (!row_) break;
        if (!is_row(*row_)) row_.reset();
      } else if (empty_frames_ > 0) {
        --empty_frames_;
        std::ranges::fill(values_, kMissingCell);
        give_row(out, done++);
        extras_.cells.resize(extras_.cells.size() + uses_.size());
      } else if (take_row(*std::exchange(row_, std::nullopt))) {
        give_row(out, done++);
      }
    }
    return done;
  }

  InputFile file_;
  LineReader lines_;
  std::vector<SampledLine> sample_;
  Layout layout_;
  std::size_t next_sampled_ = 0;
  std::vector<ColumnUse> uses_;

  std::string header_;

  std::vector<std::size_t> channel_columns_;
  /// From each column, how many in a row can hold plain numbers.
  std::vector<std::size_t> numbers_ahead_;
  /// The row being parsed, by column.
  std::vector<double> values_;
  /// The next row, which waits for the empty frames before it.
  std::optional<Line> row_;
  std::uint64_t empty_frames_ = 0;
  bool warned_of_header_ = false;
};

}  // namespace

std::unique_ptr<Reader> read_table(InputFile file, const std::string& text_column) {
  return std::make_unique<TableReader>(std::move(file), text_column);
}

}  // namespace gaussline::io
