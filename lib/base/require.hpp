// Checks on settings, worded the same way in every stage.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "gaussline/frames.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline void require_within(const char* name, std::size_t value, std::size_t least, std::size_t most) {
  if (value >= least && value <= most) return;
  throw std::invalid_argument(std::string(name) + " must be from " + std::to_string(least) + " to " +
                              std::to_string(most) + ", not " + std::to_string(value));
}

inline void require_window(std::size_t channels, std::size_t window_frames) {
  require_within("the window in frames", window_frames, kMinWindowFrames, kMaxWindowFrames);
  require_within("channels times window frames", channels * window_frames, 1, kMaxWindowSamples);
}

bool shapes_match(const auto& in, std::size_t inputs, const auto& out, std::size_t outputs) noexcept {
  return in.channels() == inputs && out.channels() == outputs && in.frames() == out.frames();
}

}  // namespace gaussline
