#include "gaussline/io/description.hpp"

#include <limits>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "io/text.hpp"

namespace gaussline::io {

double Description::require_rate() const {
  if (rate_hz) return *rate_hz;
  throw UsageError("the sample rate is needed" + (why_no_rate.empty() ? "" : ", but " + why_no_rate) +
                   "; give it with --rate");
}

std::optional<std::size_t> Description::find_column(std::string_view name) const {
  for (const Channel& channel : channels) {
    if (channel.name == name) return channel.column;
  }
  for (const TextColumn& text : text_columns) {
    if (text.name == name) return text.column;
  }
  return std::nullopt;
}

Description Description::with_channels(std::vector<Channel> others) const {
  Description result = *this;
  result.channels = std::move(others);
  result.has_units_row = false;
  std::erase_if(result.text_columns, [](const TextColumn& text) { return !text.is_time; });
  return result;
}

double Extras::number(std::size_t frame, std::size_t column) const {
  return to_double(cell(frame, column)).value_or(std::numeric_limits<double>::quiet_NaN());
}

Description Description::resampled(double new_rate_hz) const {
  Description result = *this;
  result.rate_hz = new_rate_hz;
  result.why_no_rate.clear();
  result.frames.reset();
  result.text_columns.clear();
  result.rate_from_time_column = false;
  for (Channel& channel : result.channels) channel.column.reset();
  return result;
}

}  // namespace gaussline::io
