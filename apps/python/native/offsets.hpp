// What is taken off each channel of a float64 stream so that floats can hold the rest.
//
// A channel starts with its first finite sample. At the 8th, 64th and 512th frames that gives way to the
// median so far, or to 0 if the median is not large, so a glitch at the start does no lasting harm. The
// choice goes by the count of frames, and so does not depend on the blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "state/archive.hpp"
#include "tables/samples.hpp"

namespace gaussline::python {

using tables::Samples;

class Offsets {
 public:
  explicit Offsets(std::size_t channels) : values_(channels), unseen_(channels, 1) {}
  /// Chosen for good from frames all over a table.
  [[nodiscard]] static Offsets of_table(const Samples& table);

  [[nodiscard]] const std::vector<double>& values() const noexcept { return values_; }
  /// Whether the stream's opening frames are still being collected.
  [[nodiscard]] bool open() const noexcept { return open_; }
  /// Whether every offset is 0 for good.
  [[nodiscard]] bool none() const noexcept;
  [[nodiscard]] Samples opening() noexcept { return Samples::of_doubles(opening_, values_.size()); }

  /// Adds a frame to the opening. True if it is time to `choose`.
  bool hold(const Samples& frame);
  /// True if an offset changed, so that the stage must be shown the opening again.
  bool choose();
  [[nodiscard]] bool full() const noexcept;
  void close() noexcept;
  /// For a stream that comes as floats.
  void forgo() noexcept;
  /// Gives an offset to each channel whose first finite sample is in this block.
  void meet(const Samples& block) noexcept;

  void serialize(Archive& archive);

 private:
  std::vector<double> values_;
  std::vector<std::uint8_t> unseen_;
  std::vector<double> opening_;
  bool open_ = true;
};

/// For a stage that cannot take offsets. Throws std::invalid_argument if a channel varies, but too little for
/// a float to follow it at its level.
void require_floats_suffice(const Samples& block);

}  // namespace gaussline::python
