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

/// How far `parse_short_decimal` may look past the end of a number.
inline constexpr std::size_t kShortDecimalReach = 8;

struct DigitRun {
  std::uint32_t value;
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
  double value = 0;
  /// 0 if the text is no short decimal.
  std::size_t size = 0;
  /// Where the whole part ends, and so where the mark is, if there is one.
  std::size_t mark = 0;
};

/// Takes up to 7 whole digits and 19 significant ones, with no exponent, and rounds correctly.
inline ShortDecimal parse_short_decimal(const char* text, char decimal_mark) {
  constexpr std::size_t kMostDigits = 19;
  constexpr std::size_t kExactDigits = 15;
  static constexpr auto kPowers = [] {
    std::array<std::uint64_t, kMostDigits + 1> powers{1};
    for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 10 * powers[k - 1];
    return powers;
  }();
  const auto negative = static_cast<std::uint64_t>(*text == '-');
  DigitRun run = leading_digits(text + negative);
  if (run.size == 0 || run.size == 8) return {};
  const std::size_t whole = run.size;
  const std::size_t mark = negative + whole;
  const bool has_mark = text[mark] == decimal_mark;
  std::uint64_t digits = run.value;
  std::size_t places = 0;
  for (bool more = has_mark; more; more = run.size == 8) {
    run = leading_digits(text + mark + 1 + places);
    if (digits >= kPowers[kMostDigits - run.size]) return {};
    digits = digits * kPowers[run.size] + run.value;
    places += run.size;
  }
  double magnitude = 0;
  if (whole + places <= kExactDigits) {
    magnitude = static_cast<double>(static_cast<std::int64_t>(digits)) /
                static_cast<double>(static_cast<std::int64_t>(kPowers[places]));
  } else {
    const auto rounded = fast_float::compute_float<fast_float::binary_format<double>>(
        -static_cast<std::int64_t>(places), digits);
    if (rounded.power2 < 0) return {};
    fast_float::to_float(false, rounded, magnitude);
  }
  return {std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) | negative << 63),
          has_mark ? mark + 1 + places : mark, mark};
}

}  // namespace gaussline::io
