// A polyphase bank of liquid-dsp's Kaiser-windowed sincs that works on a signal's steps, x(n) - x(n - 1).
// Summing by parts gives the same filter, but an offset never enters the single-precision sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "dsp/liquid.hpp"

namespace gaussline {

/// `outputs` frames are made for every `inputs`.
struct RateRatio {
  std::uint64_t outputs = 1;
  std::uint64_t inputs = 1;
};

class SincBank {
 public:
  explicit SincBank(RateRatio ratio);

  /// The frames used on each side of an output.
  [[nodiscard]] std::size_t reach() const noexcept { return reach_; }

  /// x(n + phase / ratio.outputs) - x(n), from the 2 reach steps that end with the one into n + reach.
  [[nodiscard]] double rise(float* steps, std::uint64_t phase) const noexcept;

 private:
  using DotProduct = std::unique_ptr<dotprod_rrrf_s, decltype(&dotprod_rrrf_destroy)>;

  std::uint64_t phases_;
  std::size_t reach_;
  /// Equally spaced from one input frame to the next, both ends included.
  std::vector<DotProduct> branches_;
};

}  // namespace gaussline
