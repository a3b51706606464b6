// Uncompressed samples as bytes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gaussline::io {

static_assert(std::endian::native == std::endian::little,
              "floats are read and written as they lie in memory");

struct Encoding {
  enum class Kind { kFloat, kSigned, kUnsigned };

  Kind kind = Kind::kFloat;
  std::size_t bytes = 4;
  bool big_endian = false;

  bool operator==(const Encoding&) const = default;
};

inline constexpr Encoding kNativeFloat{};

struct RawFormat {
  std::string_view name;
  Encoding encoding;
  bool complex;
};

/// Null if `name` is not a raw format's.
const RawFormat* find_raw_format(std::string_view name);

constexpr std::uint64_t load_unsigned(const char* bytes, std::size_t count, bool big_endian = false) {
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < count; ++k) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[k])} << 8 * (big_endian ? count - 1 - k : k);
  }
  return value;
}

constexpr std::int64_t sign_extended(std::uint64_t value, std::size_t bytes) {
  return static_cast<std::int64_t>(value << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}

inline void append_little_endian(std::string& bytes, std::uint64_t value, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) bytes += static_cast<char>(value >> 8 * k);
}

/// Integers of 1 to 8 bytes are scaled to +-1. Floats have 4 or 8 bytes.
void decode(const Encoding& encoding, const char* bytes, std::span<float> samples);

/// Appends little-endian integers, and returns how many samples were missing or had to be clipped.
std::size_t encode_integers(const Encoding& encoding, std::span<const float> samples, std::string& bytes);

}  // namespace gaussline::io
