// What a recording holds besides its samples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gaussline::io {

enum class Role {
  kSignal,
  /// A status word, trigger, marker or sample index: to be copied, not learned from.
  kAuxiliary,
};

/// An EDF channel's own header fields, which an EDF output keeps for as long as the samples fit the range.
struct Calibration {
  double physical_min = -1;
  double physical_max = 1;
  std::int32_t digital_min = -32768;
  std::int32_t digital_max = 32767;
  std::string transducer{};
  std::string prefiltering{};
};

struct Channel {
  /// From a reader: printable, not empty, and unique.
  std::string name{};
  std::string unit{};
  Role role = Role::kSignal;
  /// Its column in the source table. A sample that reaches a CSV output unchanged keeps all its digits.
  std::optional<std::size_t> column{};
  std::optional<Calibration> calibration{};
  /// The file gives it no name, so `name` is the reader's: ch0, or I and Q.
  bool nameless = false;
};

/// A table's column that is not a channel: times, dates, labels, notes.
struct TextColumn {
  std::string name{};
  std::string unit{};
  std::size_t column = 0;
  bool is_time = false;
};

/// Who and when, as an EDF header spells them.
struct Provenance {
  std::string patient{};
  std::string recording{};
  std::string start_date{};
  std::string start_time{};
  /// Whether the first two follow EDF+'s rules.
  bool structured = false;
  /// From `start_time` to the first frame.
  double first_frame_s = 0;
};

struct Description {
  /// The format's name as `ReadOptions::format` takes it.
  std::string format{};
  std::vector<Channel> channels{};
  std::optional<double> rate_hz{};
  /// A clause such as "the table has no time column", when there is no rate.
  std::string why_no_rate{};
  /// Known ahead for whole binary files; for tables and pipes, read to the end and count.
  std::optional<std::uint64_t> frames{};
  /// Neighbouring channels are I and Q.
  bool complex = false;
  std::vector<TextColumn> text_columns{};
  /// A CSV output gets a time column of its own unless one that it carries gave the rate.
  bool rate_from_time_column = false;
  bool has_units_row = false;
  std::optional<Provenance> provenance{};
  /// The files behind the recording. No output may replace one of them.
  std::vector<std::string> files{};

  /// The rate, or a UsageError that says why there is none and asks for --rate.
  [[nodiscard]] double require_rate() const;
  /// The table column of the channel or text column so named, for `Extras::cell`.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;
  /// For an output of other channels, frame for frame. Of the text columns it keeps the times.
  [[nodiscard]] Description with_channels(std::vector<Channel> others) const;
  /// For an output at another rate, whose frames no longer match the table's rows.
  [[nodiscard]] Description resampled(double new_rate_hz) const;
};

struct Annotation {
  /// From the first frame.
  double onset_s = 0;
  std::optional<double> duration_s{};
  std::string text{};
};

/// What came with a block of frames. Hand it to the writer with the frames that it led to.
struct Extras {
  struct Extent {
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
  };

  /// A table's cells, `columns` to a frame, as parts of `text`. Other formats have none.
  std::size_t columns = 0;
  std::vector<Extent> cells{};
  std::string text{};
  std::vector<Annotation> annotations{};

  /// A cell without its quotes and padding. A number has a decimal point, whatever the table's style.
  [[nodiscard]] std::string_view cell(std::size_t frame, std::size_t column) const {
    const Extent extent = cells.at(frame * columns + column);
    return std::string_view(text).substr(extent.begin, extent.size);
  }
  /// NaN if the cell is not a number.
  [[nodiscard]] double number(std::size_t frame, std::size_t column) const;
};

}  // namespace gaussline::io
