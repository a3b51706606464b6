#include "io/table/timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "base/median.hpp"
#include "io/channel_names.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

constexpr double kSecondsInDay = 86'400;
constexpr std::string_view kDigits = "0123456789";

/// Removes and returns the start of `text` that consists of `characters`.
std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

/// Three numbers with "-", "/" or "." between them.
std::optional<Moment> parse_date(std::string_view text) {
  const std::string_view first = take_run(text, kDigits);
  const std::string_view separator = take_run(text, "-/.");
  const std::string_view second = take_run(text, kDigits);
  if (separator.size() != 1 || take_run(text, "-/.") != separator) return std::nullopt;
  const std::string_view third = take_run(text, kDigits);
  if (first.empty() || second.size() > 2 || third.empty() || !text.empty()) return std::nullopt;
  if (first.size() != 4 || third.size() > 2) return Moment{};
  const auto field = [](std::string_view digits) { return static_cast<int>(*to_double(digits)); };
  const std::chrono::year_month_day date = std::chrono::year(field(first)) / field(second) / field(third);
  if (!date.ok()) return std::nullopt;
  return Moment{kSecondsInDay * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()),
                true};
}

/// H:MM[:SS[.fff]], then perhaps AM, PM or a zone.
std::optional<double> parse_clock(std::string_view text) {
  std::optional<double> hours = to_double(take_run(text, kDigits));
  take_run(text, ":");
  const std::optional<double> minutes = to_double(take_run(text, kDigits));
  std::optional<double> seconds = 0;
  if (!take_run(text, ":").empty()) {
    std::string digits(take_run(text, "0123456789.,:"));
    std::ranges::replace_if(digits, std::not_fn(is_digit), '.');
    seconds = to_double(digits);
  }
  if (!hours || !minutes || !seconds) return std::nullopt;
  std::string suffix = lowercase(trimmed(text));
  std::erase(suffix, ':');
  if (suffix == "am" || suffix == "pm") {
    hours = std::fmod(*hours, 12) + (suffix == "pm" ? 12 : 0);
  } else if (const auto zone = to_double(suffix); zone && contains("+-", suffix.front())) {
    *hours -= suffix.size() <= 3 ? *zone : std::trunc(*zone / 100) + std::fmod(*zone, 100) / 60;
  } else if (!is_one_of(suffix, {"", "z", "utc", "gmt"})) {
    return std::nullopt;
  }
  return 3600 * *hours + 60 * *minutes + *seconds;
}

/// Time stamps are rounded, so of the rates that they allow, the one with the fewest digits is meant.
double simplest_rate(double step, double relative_error) {
  const double tolerance = std::clamp(relative_error, 1e-10, 5e-3);
  for (int digits = 1; digits < 12; ++digits) {
    const auto rounded = [&](double value) { return *to_double(fmt::format("{:.{}g}", value, digits)); };
    if (std::abs(rounded(1 / step) * step - 1) <= tolerance) return rounded(1 / step);
    if (step > 1 && std::abs(rounded(step) / step - 1) <= tolerance) return 1 / rounded(step);
  }
  return 1 / step;
}

/// The pace between the gaps, if most steps are alike.
std::optional<Pace> pace_between_gaps(std::span<const double> times) {
  std::vector<double> steps;
  for (std::size_t k = 1; k < times.size(); ++k) steps.push_back(times[k] - times[k - 1]);
  const double usual = median(steps);
  std::erase_if(steps, [&](double step) { return !(std::abs(step - usual) <= 0.3 * usual); });
  if (usual <= 0 || 4 * steps.size() < 3 * (times.size() - 1)) return std::nullopt;
  const double total = std::accumulate(steps.begin(), steps.end(), 0.0);
  const auto gaps = static_cast<double>(times.size() - 1 - steps.size());
  const auto [least, most] = std::ranges::minmax(steps);
  return Pace{simplest_rate(total / static_cast<double>(steps.size()), (gaps + 1) * (most - least) / total),
              gaps > 0};
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view cell) {
  const std::size_t colon = cell.find(':');
  if (colon == std::string_view::npos) return parse_date(cell);
  const std::size_t clock_start = colon == 0 ? 0 : cell.find_last_not_of(kDigits, colon - 1) + 1;
  const std::optional<double> clock = parse_clock(cell.substr(clock_start));
  std::string_view date = trimmed(cell.substr(0, clock_start));
  if (date.ends_with('T')) date.remove_suffix(1);
  // A date that names its month has digits too.
  if (!clock || (!date.empty() && std::ranges::none_of(date, is_digit))) return std::nullopt;
  Moment moment = parse_date(date).value_or(Moment{});
  moment.seconds += *clock;
  return moment;
}

std::optional<double> seconds_in_unit(std::string_view unit) {
  const std::string name = lowercase(unit);
  if (is_one_of(name, {"s", "sec", "secs", "second", "seconds"})) return 1;
  if (is_one_of(name, {"ms", "msec", "millis", "millisecond", "milliseconds"})) return 1e-3;
  if (is_one_of(name, {"us", "\u00B5s", "\u03BCs", "usec", "micros", "microsecond", "microseconds"}))
    return 1e-6;
  if (is_one_of(name, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"})) return 1e-9;
  if (is_one_of(name, {"min", "mins", "minute", "minutes"})) return 60;
  if (is_one_of(name, {"h", "hr", "hrs", "hour", "hours"})) return 3600;
  if (is_one_of(name, {"d", "day", "days"})) return kSecondsInDay;
  return std::nullopt;
}

std::optional<double> seconds_in_epoch_unit(double value) {
  for (const double seconds : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (value * seconds >= 1e9 && value * seconds < 4e9) return seconds;
  }
  return std::nullopt;
}

std::optional<Pace> pace_of(std::span<const double> times) {
  if (times.size() < 2 || !std::ranges::all_of(times, [](double time) { return std::abs(time) < 1e100; })) {
    return std::nullopt;
  }
  const double span = times.back() - times.front();
  const double step = span / static_cast<double>(times.size() - 1);
  double deviation = 0;
  for (std::size_t k = 0; k < times.size(); ++k) {
    deviation = std::max(deviation, std::abs(times[k] - times.front() - step * static_cast<double>(k)));
  }
  // A double holds a date to no better than a microsecond or so.
  const double rounding = 2 * std::numeric_limits<double>::epsilon() * std::abs(times.back());
  const auto overall = [&] { return Pace{simplest_rate(step, 2 * (deviation + rounding) / span)}; };
  if (span > 0 && deviation <= std::min(0.45 * step, 0.05 * span)) return overall();
  // Coarse or bunched stamps stray further from the line, but do not leave it for good as a gap does.
  const std::optional<Pace> between_gaps = pace_between_gaps(times);
  if (span > 0 && deviation <= 0.02 * span && (!between_gaps || deviation <= 1.5 * step)) return overall();
  return between_gaps;
}

std::optional<double> declared_rate_hz(std::string_view line, NumberStyle style) {
  const std::string text = lowercase(line);
  for (const std::string_view key :
       {"sample rate", "sampling rate", "samplerate", "sample_rate", "sampling_rate", "samplingrate",
        "sampling frequency", "sample frequency"}) {
    const std::size_t at = text.find(key);
    if (at == std::string::npos) continue;
    std::string_view rest = std::string_view(text).substr(at + key.size());
    const std::string_view before = rest.substr(0, rest.find_first_of(kDigits));
    rest.remove_prefix(before.size());
    std::string_view digits = take_run(rest, "0123456789.,e+");
    digits = digits.substr(0, digits.find_last_of(kDigits) + 1);
    // The unit is on either side of the number.
    std::string around = std::string(before) + ' ' + std::string(rest.substr(0, rest.find_first_of(",;|")));
    std::ranges::replace_if(around, std::not_fn(is_letter), ' ');
    const std::vector<std::string> words = words_of(around);
    const std::string unit = words.empty() ? "hz" : words.front();
    double hertz = is_one_of(unit, {"hz", "sps", "samples"}) ? 1 : 0;
    if (is_one_of(unit, {"khz", "ksps"})) hertz = 1e3;
    if (is_one_of(unit, {"mhz", "msps"})) hertz = 1e6;
    const double rate_hz = number_in(digits, style).value_or(0) * hertz;
    if (is_usable_rate(rate_hz)) return rate_hz;
  }
  return std::nullopt;
}

}  // namespace gaussline::io
