// Dates and clock times, and the sample rate that a table's times or its preamble give.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "io/table/cells.hpp"

namespace gaussline::io {

struct Moment {
  double seconds = 0;
  /// False if `seconds` count from some midnight: there was no date, or one such as 01/02/2024.
  bool dated = false;
};

std::optional<Moment> parse_moment(std::string_view cell);

/// For "s", "ms", "minutes" and so on.
std::optional<double> seconds_in_unit(std::string_view unit);
/// The unit in which `value` is a time since 1970 that falls between 2001 and 2096.
std::optional<double> seconds_in_epoch_unit(double value);

struct Pace {
  /// Rows in a unit of time.
  double rate = 0;
  /// Whether some steps were left out as gaps or jumps.
  bool interrupted = false;
};

/// Empty if the times keep no steady pace.
std::optional<Pace> pace_of(std::span<const double> times);

/// From a line such as "%Sample Rate = 250 Hz".
std::optional<double> declared_rate_hz(std::string_view line, NumberStyle style);

}  // namespace gaussline::io
