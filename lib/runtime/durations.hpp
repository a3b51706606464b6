#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>

namespace gaussline {

/// A histogram of times, with 16 bins an octave, that any thread may add to or read.
class Durations {
 public:
  using Clock = std::chrono::steady_clock;

  void add(std::chrono::nanoseconds time) noexcept {
    const auto ns = static_cast<std::uint64_t>(time.count());
    const auto shift = static_cast<std::size_t>(std::bit_width(ns / (2 * kBinsAnOctave)));
    counts_[shift * kBinsAnOctave + (ns >> shift)].fetch_add(1, std::memory_order_relaxed);
  }

  [[nodiscard]] std::uint64_t count() const noexcept {
    std::uint64_t total = 0;
    for (const auto& bin : counts_) total += bin.load(std::memory_order_relaxed);
    return total;
  }

  /// The upper edge of the bin by which that share of the times is reached; 0 if there are none.
  [[nodiscard]] double quantile_us(double share) const noexcept {
    const double wanted = std::ceil(share * static_cast<double>(count()));
    if (wanted == 0) return 0;
    std::size_t bins = 0;
    for (std::uint64_t seen = 0; static_cast<double>(seen) < wanted; ++bins)
      seen += counts_[bins].load(std::memory_order_relaxed);
    const std::size_t shift = std::max<std::size_t>(bins / kBinsAnOctave, 1) - 1;
    return 1e-3 * std::ldexp(static_cast<double>(bins - shift * kBinsAnOctave), static_cast<int>(shift));
  }

 private:
  static constexpr std::size_t kBinsAnOctave = 16;

  std::array<std::atomic<std::uint64_t>, 64 * kBinsAnOctave> counts_{};
};

/// Adds its own lifetime.
class Stopwatch {
 public:
  explicit Stopwatch(Durations& durations) noexcept : durations_(durations) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { durations_.add(Durations::Clock::now() - start_); }

 private:
  Durations& durations_;
  Durations::Clock::time_point start_ = Durations::Clock::now();
};

}  // namespace gaussline
