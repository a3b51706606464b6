#include "state/envelope.hpp"

#include <array>

namespace gaussline {
namespace {

constexpr std::string_view kSignature = "gaussline state\n";
constexpr std::size_t kNameBytes = 16;

constexpr std::array<std::uint32_t, 256> kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t remainder = byte;
    for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) * 0xEDB88320);
    table[byte] = remainder;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(std::span<const std::byte> bytes) noexcept {
  std::uint32_t crc = ~0U;
  for (const std::byte byte : bytes)
    crc = (crc >> 8) ^ kCrcTable[(crc ^ std::to_integer<unsigned>(byte)) & 255];
  return ~crc;
}

void serialize_name(Archive& archive, std::string& name) {
  std::array<char, kNameBytes> padded{};
  name.copy(padded.data(), padded.size());
  archive.transfer_numbers(padded.data(), padded.size(), 1);
  // It may go into a message.
  name.assign(padded.begin(), std::ranges::find_if(padded, [](char c) { return c < ' ' || c > 'z'; }));
}

void StateHeader::serialize(Archive& archive) {
  const auto signature = std::as_bytes(std::span(kSignature));
  if (!archive.loading()) {
    archive.append(signature);
  } else if (archive.unread().size() < signature.size() ||
             !std::ranges::equal(archive.take(signature.size()), signature)) {
    throw StateError("this is not a saved gaussline state");
  }
  archive(version);
  serialize_name(archive, kind);
}

void append_checksum(Archive& archive) {
  std::uint32_t checksum = crc32(archive.written());
  archive.transfer_numbers(&checksum, 1, sizeof checksum);
}

std::span<const std::byte> without_checksum(std::span<const std::byte> bytes) {
  std::uint32_t checksum = 0;
  Archive archive(bytes);
  const auto body = archive.take(bytes.size() - std::min(bytes.size(), sizeof checksum));
  archive.transfer_numbers(&checksum, 1, sizeof checksum);
  if (checksum != crc32(body))
    throw StateError("the saved state is damaged or cut short: its checksum is wrong");
  return body;
}

}  // namespace gaussline
