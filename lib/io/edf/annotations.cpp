#include "io/edf/annotations.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/text.hpp"

namespace gaussline::io {
namespace {

constexpr char kEndOfText = 20;
constexpr char kBeforeDuration = 21;

/// Removes and returns what comes before `end`, and removes `end` too.
std::string_view take_until(std::string_view& bytes, char end) {
  const std::string_view part = bytes.substr(0, bytes.find(end));
  bytes.remove_prefix(std::min(part.size() + 1, bytes.size()));
  return part;
}

std::optional<double> parse_seconds(std::string_view text) {
  const std::optional<double> seconds = to_double(text);
  return seconds && std::abs(*seconds) < 1e12 ? seconds : std::nullopt;
}

/// To the nanosecond, and never with an exponent.
std::string format_seconds(double seconds) {
  std::string text = fmt::format("{:.9f}", std::abs(seconds));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace

AnnotationLists parse_annotation_lists(std::string_view bytes) {
  AnnotationLists result;
  for (bool first = true; !bytes.empty(); first = false) {
    std::string_view list = take_until(bytes, '\0');
    if (list.empty()) continue;
    std::string_view timing = take_until(list, kEndOfText);
    const std::optional<double> onset_s = parse_seconds(take_until(timing, kBeforeDuration));
    const std::optional<double> duration_s = parse_seconds(timing);
    if (!onset_s || (!timing.empty() && !duration_s)) {
      ++result.malformed;
      continue;
    }
    if (first && (list.empty() || list.front() == kEndOfText)) result.record_start_s = onset_s;
    while (!list.empty()) {
      const std::string_view text = take_until(list, kEndOfText);
      if (!text.empty()) result.annotations.push_back({*onset_s, duration_s, std::string(text)});
    }
  }
  return result;
}

std::string format_annotation_list(const Annotation& annotation) {
  std::string list = annotation.onset_s < 0 ? "-" : "+";
  list += format_seconds(annotation.onset_s);
  if (annotation.duration_s) list += kBeforeDuration + format_seconds(*annotation.duration_s);
  list += kEndOfText;
  for (const char c : annotation.text) list += c == '\0' || c == kEndOfText || c == kBeforeDuration ? ' ' : c;
  return list + kEndOfText + '\0';
}

}  // namespace gaussline::io
