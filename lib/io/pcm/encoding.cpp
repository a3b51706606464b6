#include "io/pcm/encoding.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gaussline::io {
namespace {

constexpr std::array kRawFormats{
    RawFormat{"f32", kNativeFloat, false},
    RawFormat{"cf32", kNativeFloat, true},
    RawFormat{"cs16", {Encoding::Kind::kSigned, 2}, true},
    RawFormat{"cu8", {Encoding::Kind::kUnsigned, 1}, true},
};

/// Half the number of codes. Flipping this bit turns an unsigned sample into a signed one.
constexpr std::uint64_t top_bit(std::size_t bytes) { return std::uint64_t{1} << (8 * bytes - 1); }

/// Inlined for each common width, so that the compiler can unroll and vectorise it.
[[gnu::always_inline]] inline void decode_integers(Encoding encoding, const char* bytes,
                                                   std::span<float> samples) {
  const std::uint64_t flip = encoding.kind == Encoding::Kind::kUnsigned ? top_bit(encoding.bytes) : 0;
  const float scale = 1 / static_cast<float>(top_bit(encoding.bytes));
  for (float& sample : samples) {
    const std::uint64_t code = load_unsigned(bytes, encoding.bytes, encoding.big_endian) ^ flip;
    // Narrow conversions have vector instructions on every CPU.
    sample = encoding.bytes <= 4
                 ? static_cast<float>(static_cast<std::int32_t>(code << (32 - 8 * encoding.bytes))) * 0x1p-31F
                 : static_cast<float>(sign_extended(code, encoding.bytes)) * scale;
    bytes += encoding.bytes;
  }
}

}  // namespace

const RawFormat* find_raw_format(std::string_view name) {
  const auto* found = std::ranges::find(kRawFormats, name, &RawFormat::name);
  return found == kRawFormats.end() ? nullptr : found;
}

void decode(const Encoding& encoding, const char* bytes, std::span<float> samples) {
  if (encoding.kind == Encoding::Kind::kFloat) {
    for (float& sample : samples) {
      const std::uint64_t bits = load_unsigned(bytes, encoding.bytes, encoding.big_endian);
      sample = encoding.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                   : static_cast<float>(std::bit_cast<double>(bits));
      bytes += encoding.bytes;
    }
    return;
  }
  switch (encoding.big_endian ? 0 : encoding.bytes) {
    case 1:
      return decode_integers({encoding.kind, 1}, bytes, samples);
    case 2:
      return decode_integers({encoding.kind, 2}, bytes, samples);
    case 3:
      return decode_integers({encoding.kind, 3}, bytes, samples);
    case 4:
      return decode_integers({encoding.kind, 4}, bytes, samples);
    default:
      return decode_integers(encoding, bytes, samples);
  }
}

std::size_t encode_integers(const Encoding& encoding, std::span<const float> samples, std::string& bytes) {
  const auto full_scale = static_cast<double>(top_bit(encoding.bytes));
  const double zero = encoding.kind == Encoding::Kind::kUnsigned ? full_scale : 0;
  std::size_t altered = 0;
  for (const float sample : samples) {
    altered += std::abs(sample) <= 1 ? 0 : 1;
    const double code = std::isnan(sample) ? 0 : std::clamp(sample * full_scale, -full_scale, full_scale - 1);
    append_little_endian(bytes, std::llrint(code + zero), encoding.bytes);
  }
  return altered;
}

}  // namespace gaussline::io
