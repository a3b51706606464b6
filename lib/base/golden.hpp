// A low-discrepancy sequence of golden-ratio steps: even wherever it is cut off, and with no random state.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gaussline {

/// The `draw`th of a series of places below `size` that is evenly spread, and that no period lines up with.
constexpr std::size_t golden_place(std::uint64_t draw, std::size_t size) noexcept {
  const std::uint64_t fraction = (draw * 0x9E3779B97F4A7C15U) >> 32;
  return static_cast<std::size_t>((fraction * size) >> 32);
}

}  // namespace gaussline
