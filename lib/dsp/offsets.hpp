// What is taken off each channel of doubles so that floats can hold the rest, as for a latitude.
//
// A channel's level is the median of its first five different samples, and becomes its offset if it is large
// beside their median deviation. If the channel leaps so far, or settles so closely, that floats would lose
// it, and stays so for longer than it had been anywhere else, the level is taken again. So zeros or a glitch
// at the start do no lasting harm, even if a filter then rings, and a dropout moves nothing. It all goes by
// the count of frames, and not by the blocks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gaussline/frames.hpp"
#include "state/state.hpp"

namespace gaussline {

/// For values that are all at hand: the median of the finite ones if it is large, or else 0. It spoils them.
double large_offset(std::span<double> values) noexcept;

class Offsets {
 public:
  explicit Offsets(std::size_t channels)
      : values_(channels), watches_(channels), first_(kOpeningFrames * channels) {}

  void reset() noexcept;
  /// Keeps the offsets as they are from now on.
  void fix() noexcept;
  /// Chooses them for good, from frames all over a table.
  void choose(DoubleInputView table) noexcept;

  /// Returns how many of the frames go with the present offsets. After those, call `move`.
  std::size_t watch(DoubleInputView in) noexcept;
  /// True if an offset changed, so that what has been learned no longer fits.
  bool move() noexcept;
  /// The stream has hardly begun to vary, so there is nothing to lose by a move.
  [[nodiscard]] bool opening() const noexcept { return varied_frames_ < kOpeningFrames; }
  /// The first few that were watched, or none if a move has shown a glitch among them.
  [[nodiscard]] DoubleInputView first_frames() const noexcept {
    return interleaved(first_.data(), first_count_, values_.size());
  }

  [[nodiscard]] std::span<const double> values() const noexcept { return values_; }
  [[nodiscard]] bool any() const noexcept { return any_; }
  [[nodiscard]] bool fixed() const noexcept { return fixed_; }

  void serialize(State& state);

 private:
  static constexpr std::size_t kOpeningFrames = 16;

  struct Watch {
    /// Where the channel lives, how far from there it has been, and for how long it has varied. The reach is
    /// 0 until then, and infinite once the offset is fixed.
    double level = 0;
    double reach = 0;
    std::uint64_t frames = 0;
    /// While it is elsewhere: how often it has changed, and its last values.
    std::uint64_t changes = 0;
    std::array<double, 5> recent{};
    /// The last sample that floats could well tell from the anchor before it.
    double anchor = 0;
    /// Its offset is to become this.
    double next = 0;
  };

  /// Returns whether the sample was a new value, away from where the channel lives.
  bool look(Watch& watch, double sample) const noexcept;
  void take_stock() noexcept;

  std::vector<double> values_;
  std::vector<Watch> watches_;
  std::vector<double> first_;
  std::size_t first_count_ = 0;
  std::size_t varied_frames_ = 0;
  /// Frames until the next look.
  std::size_t wait_ = 0;
  bool due_ = false;
  bool any_ = false;
  bool fixed_ = false;
};

}  // namespace gaussline
