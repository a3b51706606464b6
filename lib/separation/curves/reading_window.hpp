// The recent raw frames that the curves are learned from.
//
// New frames wait unseen until their hop ends, so work done during a hop does not depend on the block size.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/even_sample.hpp"
#include "base/golden.hpp"
#include "dsp/input_screen.hpp"
#include "gaussline/frames.hpp"
#include "state/archive.hpp"

namespace gaussline {

class ReadingWindow {
 public:
  static constexpr std::size_t kFrames = 32768;

  explicit ReadingWindow(std::size_t channels) : channels_(channels), ring_(kFrames * channels) {}

  void reset() noexcept {
    std::ranges::fill(ring_, 0.0F);
    head_ = held_ = waiting_ = 0;
    taken_ = draws_ = 0;
  }

  /// A missing sample is stored as NaN. A frame in which nothing moved is left out, so silence costs nothing.
  void append(InputView in) noexcept {
    for (std::size_t t = 0; t < in.frames() && waiting_ < kHopFrames; ++t) {
      const float* const previous = &ring_[(head_ + waiting_) % kFrames * channels_];
      bool moved = false;
      for (std::size_t c = 0; c < channels_; ++c)
        moved = moved || (std::isfinite(in(t, c)) && in(t, c) != previous[c]);
      if (!moved) continue;
      float* const next = &ring_[(head_ + ++waiting_) % kFrames * channels_];
      for (std::size_t c = 0; c < channels_; ++c) next[c] = in(t, c) + 0 * in(t, c);
    }
  }

  void drop_waiting() noexcept { waiting_ = 0; }

  void admit_waiting() noexcept {
    head_ = (head_ + waiting_) % kFrames;
    held_ = std::min(held_ + waiting_, kMostHeld);
    taken_ += waiting_;
    waiting_ = 0;
  }

  [[nodiscard]] std::uint64_t taken() const noexcept { return taken_; }

  /// Fills the columns with held frames. Any run of draws covers the window evenly.
  void draw(Matrix<float>& to) noexcept {
    for (std::size_t t = 0; t < to.columns(); ++t) {
      const float* const drawn = frame(golden_place(++draws_, held_));
      for (std::size_t c = 0; c < channels_; ++c) to[c][t] = drawn[c];
    }
  }

  /// Copies out one channel's readings, evenly thinned to fit, and returns them.
  [[nodiscard]] std::span<float> readings(std::size_t channel, std::span<float> room) const noexcept {
    return even_sample(
        held_, [&](std::size_t age) { return frame(age)[channel]; }, room);
  }

  void serialize(Archive& kept, Archive* scratch) {
    kept.within(head_, 0, kFrames - 1);
    kept.within(held_, 0, kMostHeld);
    kept(taken_, ring_);
    if (scratch == nullptr) return;
    scratch->within(waiting_, 0, kHopFrames);
    (*scratch)(draws_);
  }

 private:
  static constexpr std::size_t kMostHeld = kFrames - kHopFrames;

  [[nodiscard]] const float* frame(std::size_t age) const noexcept {
    return &ring_[(head_ + kFrames - age) % kFrames * channels_];
  }

  std::size_t channels_;
  std::vector<float> ring_;
  std::size_t head_ = 0;
  std::size_t held_ = 0;
  std::size_t waiting_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t draws_ = 0;
};

}  // namespace gaussline
