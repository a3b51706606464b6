// A function of a signal at about unit variance, and the fading histogram that it is fitted to.
#pragma once

#include <cstddef>

#include "kernels/kernels.hpp"
#include "marginal/parzen.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// An asinh axis that reaches 12 either side of zero.
constexpr Grid unit_grid(float inverse_level = 1) noexcept {
  return {.centre = 0, .inverse_scale = inverse_level, .gain = 20, .offset = kBins / 2.0F, .warped = true};
}

/// The most samples between one fit and the next.
inline constexpr std::size_t kLongestRefreshSamples = 4096;

struct ScoreTable {
  /// y = spline(x * inverse_level). The samples are tallied, as worth `novelty` times as many independent
  /// ones.
  void read(const float* x, float inverse_level, float* y, std::size_t count, float novelty) noexcept {
    kernels().map(unit_grid(inverse_level), spline, x, count, y, 1, tally);
    independent += novelty * static_cast<float>(count);
    pending += count;
  }

  /// The counts that have come since the last call.
  BinValues take_newest() noexcept {
    BinValues newest;
    drain(tally, newest);
    pending = 0;
    return newest;
  }

  void serialize(Archive& archive) {
    archive(spline, information, counts, independent);
    serialize_tally(archive, tally);
    archive.within(pending, 0, kLongestRefreshSamples);
  }

  Spline spline{};
  float information = 1;
  BinValues counts{};
  /// What the counts are worth, in independent samples. It sets the kernel size.
  float independent = 0;
  Tally tally{};
  std::size_t pending = 0;
};

}  // namespace gaussline
