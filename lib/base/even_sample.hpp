// Stratified sampling: one place from each of some equal stretches, jittered so that no period lines up with
// them. Where the count is not known beforehand, or the stretches vary, `golden_place` serves instead.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/dice.hpp"

namespace gaussline {

/// The `k`th of a rising series that has `count` places in each `size`, where 0 < count <= size.
constexpr std::uint64_t even_place(std::uint64_t k, std::uint64_t count, std::uint64_t size) noexcept {
  const std::uint64_t first = k * size / count;
  const std::uint64_t length = (k + 1) * size / count - first;
  return first + static_cast<std::uint64_t>(dice(0, k) * static_cast<double>(length));
}

/// Up to `most` of the places below `size`, in order.
inline std::vector<std::size_t> even_places(std::size_t size, std::size_t most) {
  std::vector<std::size_t> places(std::min(size, most));
  for (std::size_t k = 0; k < places.size(); ++k) places[k] = even_place(k, places.size(), size);
  return places;
}

/// Samples `value(place)` below `size`, as often as `room` allows. Returns the finite ones, at its start.
template <class T>
std::span<T> even_sample(std::size_t size, auto value, std::span<T> room) noexcept {
  const std::size_t count = std::min(size, room.size());
  std::size_t kept = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const T x = value(count == size ? k : even_place(k, count, size));
    if (std::isfinite(x)) room[kept++] = x;
  }
  return room.first(kept);
}

}  // namespace gaussline
