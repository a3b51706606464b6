// Sorting in linear time, for thousands of readings within an audio callback.
//
// On 16,384 floats it took 58 us. std::sort took 733, which made the worst block 3 to 7 times as long, and
// selecting the knots alone took 307. Highway's vqsort took 28, but every host would have to link its 1.6 MB.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace gaussline {

/// `spare` is scratch, at least as long as `values`. None may be NaN.
inline void radix_sort(std::span<float> values, std::span<float> spare) noexcept {
  const auto digit = [](float value, std::size_t place) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    // Negative floats order backwards, and before the rest.
    const std::uint32_t key = bits ^ ((0U - (bits >> 31)) | 0x80000000U);
    return (key >> (8 * place)) & 0xFFU;
  };
  std::array<std::array<std::uint32_t, 256>, sizeof(float)> starts{};
  for (const float value : values) {
    for (std::size_t place = 0; place < starts.size(); ++place) ++starts[place][digit(value, place)];
  }
  spare = spare.first(values.size());
  for (std::size_t place = 0; place < starts.size(); ++place) {
    std::exclusive_scan(starts[place].begin(), starts[place].end(), starts[place].begin(), 0U);
    for (const float value : values) spare[starts[place][digit(value, place)]++] = value;
    std::swap(values, spare);
  }
}

}  // namespace gaussline
