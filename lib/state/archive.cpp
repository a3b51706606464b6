#include "state/archive.hpp"

#include <bit>

namespace gaussline {
namespace {

void swap_if_big_endian(std::byte* numbers, std::size_t count, std::size_t width) {
  if constexpr (std::endian::native == std::endian::big) {
    for (std::size_t i = 0; i < count; ++i) std::reverse(numbers + i * width, numbers + (i + 1) * width);
  }
}

}  // namespace

void Archive::check(bool sound) const {
  if (loading_ && !sound) throw StateError("the saved state is malformed");
}

std::span<const std::byte> Archive::take(std::size_t count) {
  check(count <= unread_.size());
  const auto taken = unread_.first(count);
  unread_ = unread_.subspan(count);
  return taken;
}

void Archive::transfer_numbers(void* numbers, std::size_t count, std::size_t width) {
  auto* const bytes = static_cast<std::byte*>(numbers);
  const std::size_t size = count * width;
  if (loading_) {
    std::ranges::copy(take(size), bytes);
    swap_if_big_endian(bytes, count, width);
  } else {
    append({bytes, size});
    swap_if_big_endian(written_.data() + written_.size() - size, count, width);
  }
}

}  // namespace gaussline
