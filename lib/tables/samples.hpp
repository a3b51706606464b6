// An array's samples, floats or doubles in any layout, and their passage to and from the floats that the
// stages take.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "gaussline/frames.hpp"

namespace gaussline::tables {

/// Frames x channels. A complex column is two channels, I then Q.
struct Samples {
  std::byte* data = nullptr;
  std::size_t frames = 0;
  std::size_t channels = 0;
  /// In bytes, and of either sign.
  std::ptrdiff_t frame_stride = 0;
  std::ptrdiff_t column_stride = 0;
  bool doubles = false;
  bool complex = false;

  [[nodiscard]] static Samples of_doubles(std::span<double> values, std::size_t channels) noexcept;

  [[nodiscard]] std::byte* channel(std::size_t index) const noexcept;
  [[nodiscard]] double at(std::size_t frame, std::size_t index) const noexcept;
  [[nodiscard]] Samples slice(std::size_t first, std::size_t count) const noexcept;
  /// The same memory, if a stage can use it as it is.
  [[nodiscard]] std::optional<OutputView> view() const noexcept;
  /// Whether writing these could spoil frames of `input` that are still to be read.
  [[nodiscard]] bool overtakes(const Samples& input) const noexcept;
};

/// to = (from - offset) * scale, for one channel.
void read_channel(const Samples& from, std::size_t channel, double offset, double scale, float* to) noexcept;
/// to = from + offset, for one channel.
void write_channel(const float* from, double offset, const Samples& to, std::size_t channel) noexcept;

}  // namespace gaussline::tables
