#include "state/archive.hpp"

#include <array>
#include <bit>
#include <cstring>

namespace gaussline {
namespace {

constexpr std::string_view kSignature = "gaussline state\n";
constexpr std::uint32_t kFormatVersion = 1;
constexpr std::size_t kStageNameBytes = 16;
constexpr std::size_t kChecksumBytes = sizeof(std::uint32_t);

using StageName = std::array<char, kStageNameBytes>;

StageName padded_name(std::string_view stage) {
  StageName name{};
  stage.copy(name.data(), name.size() - 1);
  return name;
}

constexpr std::array<std::uint32_t, 256> kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t remainder = byte;
    for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ ((remainder & 1) * 0xEDB88320);
    table[byte] = remainder;
  }
  return table;
}();

void swap_if_big_endian(std::byte* numbers, std::size_t count, std::size_t width) {
  if constexpr (std::endian::native == std::endian::big) {
    for (std::size_t i = 0; i < count; ++i) std::reverse(numbers + i * width, numbers + (i + 1) * width);
  }
}

}  // namespace

std::uint32_t crc32(std::span<const std::byte> bytes) noexcept {
  std::uint32_t crc = ~0U;
  for (const std::byte byte : bytes)
    crc = (crc >> 8) ^ kCrcTable[(crc ^ std::to_integer<unsigned>(byte)) & 255];
  return ~crc;
}

Archive::Archive(std::string_view stage) {
  const auto signature = std::as_bytes(std::span(kSignature));
  written_.reserve(4096);
  written_.assign(signature.begin(), signature.end());
  std::uint32_t version = kFormatVersion;
  transfer_numbers(&version, 1, sizeof version);
  StageName name = padded_name(stage);
  transfer_numbers(name.data(), name.size(), 1);
}

Archive::Archive(std::string_view stage, std::span<const std::byte> bytes) : loading_(true) {
  if (bytes.size() < kSignature.size() + kChecksumBytes ||
      std::memcmp(bytes.data(), kSignature.data(), kSignature.size()) != 0) {
    throw StateError("this is not a saved gaussline state");
  }
  const auto body = bytes.first(bytes.size() - kChecksumBytes);
  std::uint32_t checksum = 0;
  unread_ = bytes.last(kChecksumBytes);
  transfer_numbers(&checksum, 1, sizeof checksum);
  if (checksum != crc32(body))
    throw StateError("the saved state is damaged or cut short: its checksum is wrong");

  unread_ = body.subspan(kSignature.size());
  std::uint32_t version = 0;
  transfer_numbers(&version, 1, sizeof version);
  if (version != kFormatVersion) {
    throw StateError("the saved state has format version " + std::to_string(version) +
                     ", and this gaussline reads version " + std::to_string(kFormatVersion));
  }
  StageName name{};
  transfer_numbers(name.data(), name.size(), 1);
  if (name != padded_name(stage)) {
    const std::string found(name.begin(),
                            std::ranges::find_if(name, [](char c) { return c < 'a' || c > 'z'; }));
    throw StateError("the saved state is a " + found + "'s, not a " + std::string(stage) + "'s");
  }
}

void Archive::check(bool sound) const {
  if (loading_ && !sound) throw StateError("the saved state is malformed");
}

std::vector<std::byte> Archive::finish() {
  check(unread_.empty());
  if (!loading_) {
    std::uint32_t checksum = crc32(written_);
    transfer_numbers(&checksum, 1, sizeof checksum);
  }
  return std::move(written_);
}

void Archive::transfer_numbers(void* numbers, std::size_t count, std::size_t width) {
  auto* const bytes = static_cast<std::byte*>(numbers);
  const std::size_t size = count * width;
  if (loading_) {
    expect_bytes(size);
    std::copy_n(unread_.data(), size, bytes);
    swap_if_big_endian(bytes, count, width);
    unread_ = unread_.subspan(size);
  } else {
    written_.insert(written_.end(), bytes, bytes + size);
    swap_if_big_endian(written_.data() + written_.size() - size, count, width);
  }
}

}  // namespace gaussline
