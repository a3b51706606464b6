#pragma once

#include <cstddef>
#include <cstdint>

namespace gaussline {

/// The `draw`th of a series of places below `size` that is evenly spread, and that no period lines up with.
constexpr std::size_t golden_place(std::size_t draw, std::size_t size) noexcept {
  return static_cast<std::size_t>((std::uint64_t{static_cast<std::uint32_t>(draw * 0x9E3779B9)} * size) >>
                                  32);
}

}  // namespace gaussline
