// Parses the commonest kind of cell, such as -123.4567, eight characters at a time.
//
// A general parser branches on the sign and on each digit, and in a noisy signal the CPU cannot predict those
// branches. This one has none of them.
#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace gaussline::io {

/// How far `parse_short_decimal` may look, whatever the number's length.
inline constexpr std::size_t kShortDecimalReach = 24;

struct DigitRun {
  std::uint64_t value;
  /// 8 means eight or more.
  std::size_t size;
};

inline DigitRun leading_digits(const char* text) {
  constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  const std::uint64_t digits = bytes ^ ('0' * kEachByte);
  const std::uint64_t above_nine = (digits | (digits + (0x80 - 10) * kEachByte)) & (0x80 * kEachByte);
  const std::size_t size = std::countr_zero(above_nine) / 8;
  // In two steps, since a shift by 64 is undefined.
  const std::uint64_t aligned = digits << (32 - 4 * size) << (32 - 4 * size);
  return {fast_float::parse_eight_digits_unrolled(aligned | ('0' * kEachByte)), size};
}

struct ShortDecimal {
  float value = 0;
  /// 0 if the text is no short decimal.
  std::size_t size = 0;
  /// Where the whole part ends, and so where the mark is, if there is one.
  std::size_t mark = 0;
};

/// Takes up to seven digits on each side of the mark. With so few, rounding to double and then to float
/// equals rounding once.
inline ShortDecimal parse_short_decimal(const char* text, char decimal_mark) {
  static constexpr std::array<std::int64_t, 8> kScales{1,      10,      100,       1'000,
                                                       10'000, 100'000, 1'000'000, 10'000'000};
  const auto negative = static_cast<std::uint32_t>(*text == '-');
  const DigitRun whole = leading_digits(text + negative);
  const std::size_t mark = negative + whole.size;
  std::size_t size = mark;
  DigitRun fraction{0, 0};
  if (text[mark] == decimal_mark) {
    fraction = leading_digits(text + mark + 1);
    size += 1 + fraction.size;
  }
  if (whole.size == 0 || whole.size == 8 || fraction.size == 8) return {};
  const std::int64_t scale = kScales[fraction.size];
  const auto scaled = static_cast<std::int64_t>(whole.value * scale + fraction.value);
  const auto magnitude = static_cast<float>(static_cast<double>(scaled) / static_cast<double>(scale));
  return {std::bit_cast<float>(std::bit_cast<std::uint32_t>(magnitude) | negative << 31), size, mark};
}

}  // namespace gaussline::io
