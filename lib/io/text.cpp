#include "io/text.hpp"

#include <fast_float/fast_float.h>

#include <locale>

#include "gaussline/io/errors.hpp"

namespace gaussline::io {

std::string printable(std::string_view text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  std::string result;
  for (std::size_t at = 0; at < bytes.size();) {
    std::mbstate_t state{};
    const auto size =
        static_cast<std::size_t>(utf8.length(state, &bytes[at], bytes.data() + bytes.size(), 1));
    const bool control = bytes[at] < 0x20 || bytes[at] == 0x7F || (bytes[at] == 0xC2 && bytes[at + 1] < 0xA0);
    if (size == 0) {
      result += "\uFFFD";
    } else {
      result += control ? " " : text.substr(at, size);
    }
    at += std::max<std::size_t>(size, 1);
  }
  return result;
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::optional<double> to_double(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = fast_float::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return value;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kShownBytes = 48;
  return '"' + printable(text.substr(0, kShownBytes)) + (text.size() > kShownBytes ? "...\"" : "\"");
}

}  // namespace gaussline::io
