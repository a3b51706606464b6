#include "io/table/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "io/channel_names.hpp"
#include "io/limits.hpp"
#include "io/table/timing.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

/// Fewer whole numbers than this may all differ by chance.
constexpr std::size_t kFewestKeys = 16;

bool is_time_word(std::string_view word) {
  return is_one_of(word, {"time", "times", "timestamp", "timestamps", "datetime", "date", "elapsed", "millis",
                          "micros", "zeit", "temps", "tiempo"});
}

/// One column of the sampled rows.
class ColumnSample {
 public:
  ColumnSample(const Layout& layout, std::size_t column)
      : name(layout.names[column]),
        unit(layout.units[column].empty() ? bracketed_unit(name) : layout.units[column]),
        words_(words_of(name)),
        rows_are_short_(std::ranges::all_of(
            layout.rows, [&](const Row& row) { return row.cells.size() < layout.names.size(); })) {
    for (const Row& row : layout.rows) add(row[column], layout.style);
  }

  [[nodiscard]] bool is_blank() const { return filled_ == 0; }
  [[nodiscard]] bool is_dated() const { return moments_.size() > numbers_.size() + texts_; }

  /// A few words among numbers are faults to report. Notes beside a table are sparse and have no name.
  [[nodiscard]] bool is_numeric() const {
    if (is_blank()) {
      return !name.empty() && !rows_are_short_ && std::ranges::none_of(words_, [](const std::string& word) {
        return is_one_of(word, {"note", "notes", "comment", "comments", "remark", "remarks", "label", "event",
                                "events", "annotation", "annotations", "description", "message"});
      });
    }
    const std::size_t others = texts_ + moments_.size();
    if (others == 0 || (!unit.empty() && 2 * near_numbers_ > filled_ && !names_time(name))) return true;
    return !numbers_.empty() && numbers_.size() + near_numbers_ >= others - near_numbers_ &&
           !(name.empty() && 2 * filled_ < rows_);
  }

  /// If a column of text may have been meant as numbers, a cell that is none, such as "12 V"; else empty.
  [[nodiscard]] std::string spoiler() const {
    return 2 * near_numbers_ > filled_ || (!numbers_.empty() && !name.empty()) ? last_text_ : "";
  }

  /// "rise time" may be a measurement, so a name that merely mentions time needs rising values too.
  [[nodiscard]] bool is_time(bool leads) const {
    if (is_dated() || names_time(name)) return true;
    if (!is_numeric() || numbers_.size() < 2 || numbers_.back() <= numbers_.front() ||
        share_of_steps([](double step) { return step >= 0; }) < 0.95) {
      return false;
    }
    if (name.empty()) {
      return (leads && rises_evenly()) || (numbers_.size() >= 3 && seconds_in_epoch_unit(numbers_.front()) &&
                                           numbers_.back() < 1.01 * numbers_.front());
    }
    return std::ranges::any_of(words_, is_time_word) || name == "t" || (leads && stated_unit_s());
  }

  [[nodiscard]] Role role(bool leads, bool has_header) const {
    const bool whole = std::ranges::all_of(numbers_, [](double value) { return value == std::floor(value); });
    const bool counts = numbers_.size() >= 2 && share_of_steps([](double step) { return step == 1; }) >= 0.9;
    const bool counter = counts && (name.empty() ? leads && numbers_.size() >= 3 : names_counter(name));
    const bool names_key =
        name.empty() ? leads && has_header
                     : !words_.empty() && is_one_of(words_.back(), {"id", "index", "idx", "unnamed"});
    const bool key = names_key && numbers_.size() >= kFewestKeys &&
                     std::set(numbers_.begin(), numbers_.end()).size() == numbers_.size();
    return whole && (counter || key || names_event_codes(name)) ? Role::kAuxiliary : Role::kSignal;
  }

  /// In seconds, or empty if their unit is unclear.
  [[nodiscard]] std::optional<std::vector<double>> times_s() const {
    if (is_dated()) return moments_;
    if (numbers_.empty()) return numbers_;
    std::optional<double> unit_s = stated_unit_s();
    if (!unit_s) unit_s = seconds_in_epoch_unit(numbers_.front());
    // Steps of less than 1 are seconds by custom; whole steps could be anything.
    const double mean_step = (numbers_.back() - numbers_.front()) / static_cast<double>(numbers_.size() - 1);
    const bool may_be_spreadsheet_days = numbers_.front() >= 30'000 && numbers_.front() < 60'000;
    if (!unit_s && unit.empty() && mean_step < 0.75 && !may_be_spreadsheet_days) unit_s = 1;
    if (!unit_s) return std::nullopt;
    std::vector<double> times;
    for (const double number : numbers_) times.push_back(number * *unit_s);
    return times;
  }

  std::string name;
  std::string unit;

 private:
  void add(const Cell& cell, NumberStyle style) {
    ++rows_;
    filled_ += cell.kind == CellKind::kEmpty ? 0 : 1;
    if (cell.kind == CellKind::kNumber) numbers_.push_back(*number_in(cell.text, {style.decimal_mark, true}));
    if (cell.kind == CellKind::kMoment) add_moment(*parse_moment(cell.text));
    if (cell.kind != CellKind::kText) return;
    ++texts_;
    const std::size_t digit = cell.text.find_first_not_of("+-($<> ");
    if (digit != std::string::npos && is_digit(cell.text[digit])) ++near_numbers_;
    last_text_ = cell.text;
  }

  /// A clock that falls back by more than half a day has passed midnight.
  void add_moment(Moment moment) {
    constexpr double kDay = 86'400;
    if (!moment.dated && !moments_.empty()) {
      moment.seconds += kDay * std::max(0.0, std::round((moments_.back() - moment.seconds) / kDay));
    }
    moments_.push_back(moment.seconds);
  }

  /// From the units row, or the end of a name such as "time_ms".
  [[nodiscard]] std::optional<double> stated_unit_s() const {
    if (!unit.empty() || words_.empty()) return seconds_in_unit(unit);
    // A lone letter, such as "h" or "s", is as likely a height or a distance.
    const bool about_time = words_.front() == "t" || std::ranges::any_of(words_, is_time_word) ||
                            (words_.size() == 1 && name.size() > 1);
    if (!about_time) return std::nullopt;
    const std::optional<double> unit_s = seconds_in_unit(words_.back());
    return unit_s ? unit_s : seconds_in_unit(words_.front());
  }

  template <class Predicate>
  [[nodiscard]] double share_of_steps(const Predicate& holds) const {
    double count = 0;
    for (std::size_t k = 1; k < numbers_.size(); ++k) count += holds(numbers_[k] - numbers_[k - 1]) ? 1 : 0;
    return count / static_cast<double>(numbers_.size() - 1);
  }

  /// A long column may have rounded stamps and the odd gap. A short one must be exact, or it may be chance.
  [[nodiscard]] bool rises_evenly() const {
    if (numbers_.size() < 3 || !std::ranges::is_sorted(numbers_)) return false;
    const std::optional<Pace> pace = pace_of(numbers_);
    if (!pace) return false;
    const bool is_long = numbers_.size() >= 32;
    return share_of_steps([&](double step) {
             return std::abs(step * pace->rate - 1) <= (is_long ? 0.45 : 0.01);
           }) >= (is_long ? 0.95 : 1);
  }

  std::vector<std::string> words_;
  /// The header has names to spare, as where an oscilloscope puts its settings beside the channels'.
  bool rows_are_short_;
  std::vector<double> numbers_;
  std::vector<double> moments_;
  std::size_t rows_ = 0;
  std::size_t filled_ = 0;
  std::size_t texts_ = 0;
  std::size_t near_numbers_ = 0;
  std::string last_text_;
};

/// Takes the rate from a time column, or notes why it gives none.
void take_rate(const ColumnSample& times, Columns& columns) {
  Description& description = columns.description;
  const std::string subject = times.name.empty() ? "the time column" : "the column " + excerpt(times.name);
  const auto seconds = times.times_s();
  const std::optional<Pace> pace = seconds ? pace_of(*seconds) : std::nullopt;
  if (!pace || !is_usable_rate(pace->rate)) {
    description.why_no_rate = subject + (seconds ? " has no steady step" : " has no clear unit");
    return;
  }
  description.rate_hz = pace->rate;
  description.rate_from_time_column = true;
  if (times.name.empty()) description.text_columns.back().name = "time";
  if (pace->interrupted)
    columns.warnings.push_back(subject + " has gaps; the rows are taken as evenly spaced");
}

void add_text_column(const ColumnSample& sample, std::size_t column, Columns& columns) {
  columns.uses.push_back(sample.is_blank() && sample.name.empty() ? ColumnUse::kSpacer : ColumnUse::kText);
  const std::string name = sample.name.empty() ? fmt::format("column {}", column + 1) : sample.name;
  columns.description.text_columns.push_back({name, sample.unit, column, false});
  if (const std::string example = sample.spoiler(); !example.empty()) {
    columns.warnings.push_back(fmt::format("{} is text and not a channel, since {} is not a number",
                                           excerpt(name), excerpt(example)));
  }
}

}  // namespace

bool names_time(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const auto belongs = [](const std::string& word) {
    return is_time_word(word) || seconds_in_unit(word) ||
           is_one_of(word, {"stamp", "unix", "utc", "local", "in"});
  };
  return std::ranges::any_of(words, is_time_word) && std::ranges::all_of(words, belongs);
}

Columns assign_columns(const Layout& layout, const std::string& text_column) {
  Columns columns;
  Description& description = columns.description;
  description.format = "csv";
  description.has_units_row = layout.has_units_row;
  description.rate_hz = layout.declared_rate_hz;
  description.why_no_rate = "the table has no time column";

  std::vector<ColumnSample> samples;
  for (std::size_t column = 0; column < layout.names.size(); ++column) samples.emplace_back(layout, column);
  const auto is_numeric = std::mem_fn(&ColumnSample::is_numeric);
  const auto leader = static_cast<std::size_t>(std::ranges::find_if(samples, is_numeric) - samples.begin());
  // A lone column of numbers is the signal, however evenly it rises.
  const bool has_company = std::ranges::count_if(samples, is_numeric) > 1;

  for (std::size_t column = 0; column < samples.size(); ++column) {
    const ColumnSample& sample = samples[column];
    const bool leads = column == leader && has_company;
    if (!text_column.empty() && trimmed(sample.name) == text_column) {
      columns.uses.push_back(ColumnUse::kText);
      description.text_columns.push_back({sample.name, sample.unit, column, false});
    } else if (sample.is_time(leads)) {
      columns.uses.push_back(sample.is_numeric() || sample.is_dated() ? ColumnUse::kTime : ColumnUse::kText);
      description.text_columns.push_back({sample.name, sample.unit, column, true});
      if (!description.rate_hz) take_rate(sample, columns);
    } else if (sample.is_numeric()) {
      columns.uses.push_back(ColumnUse::kChannel);
      description.channels.push_back(
          {sample.name, sample.unit, sample.role(leads, layout.header_line.has_value()), column});
    } else {
      add_text_column(sample, column, columns);
    }
  }
  return columns;
}

}  // namespace gaussline::io
