// What surrounds a state in every format version: the signature, the version, the kind and the checksum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "state/archive.hpp"

namespace gaussline {

/// CRC-32, as zlib computes it.
std::uint32_t crc32(std::span<const std::byte> bytes) noexcept;

/// The name of a kind or a section: 16 bytes, padded with zeros.
void serialize_name(Archive& archive, std::string& name);

struct StateHeader {
  /// Throws StateError without the signature.
  void serialize(Archive& archive);

  std::int32_t version = 0;
  std::string kind;
};

void append_checksum(Archive& archive);
/// The bytes before the checksum. Throws StateError if it is wrong.
std::span<const std::byte> without_checksum(std::span<const std::byte> bytes);

}  // namespace gaussline
