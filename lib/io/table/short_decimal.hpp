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
  float value = 0;
  /// 0 if the text is no short decimal.
  std::size_t size = 0;
  /// Where the whole part ends, and so where the mark is, if there is one.
  std::size_t mark = 0;
};

/// Whether an error of a few dozen units in a double's last place could change the float that it rounds to.
inline bool is_near_float_tie(double value) {
  constexpr std::uint64_t kTie = std::uint64_t{1} << 28;
  constexpr std::uint64_t kMargin = 64;
  return (std::bit_cast<std::uint64_t>(value) + kTie + kMargin) % (2 * kTie) <= 2 * kMargin;
}

/// Takes up to seven whole digits and about thirty characters, with no exponent. It rounds correctly, since
/// it turns down the rare number whose double is too close to call.
inline ShortDecimal parse_short_decimal(const char* text, char decimal_mark) {
  static constexpr std::array<double, 9> kShifts{1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
  constexpr std::size_t kLongest = 32;
  const auto negative = static_cast<std::uint32_t>(*text == '-');
  DigitRun run = leading_digits(text + negative);
  if (run.size == 0 || run.size == 8) return {};
  const std::size_t mark = negative + run.size;
  std::size_t size = mark;
  double magnitude = run.value;
  if (text[mark] == decimal_mark) {
    double place = 1;
    ++size;
    do {
      run = leading_digits(text + size);
      size += run.size;
      place *= kShifts[run.size];
      magnitude += run.value * place;
    } while (run.size == 8 && size <= kLongest);
  }
  if (size > kLongest || is_near_float_tie(magnitude)) return {};
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude));
  return {std::bit_cast<float>(bits | negative << 31), size, mark};
}

}  // namespace gaussline::io
