#pragma once

#include <cstdint>

namespace gaussline {

/// A number in [0, 1) that looks random but depends only on the arguments (SplitMix64's mixing step).
constexpr double dice(std::uint64_t sequence, std::uint64_t index) noexcept {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15 + sequence * 0xD1B54A32D192ED03;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

}  // namespace gaussline
