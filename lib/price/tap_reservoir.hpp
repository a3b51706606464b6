// A weighted sample of the delay line's contents, for devices with memory.
//
// Loud stretches are rare but carry most of a device's output, so each is kept with a chance that grows with
// its peak, and stands for the frames of those passed over. The thinning is systematic within each
// octave of peak, which keeps the spread of levels that a random draw would disturb. This is importance
// sampling, so `even_sample`, which gives every frame the same chance, will not do.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "price/histogram.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Stretches of consecutive samples, oldest first, end to end.
struct TapVectors {
  std::size_t length = 0;
  std::vector<float> samples{};
  /// 0 marks an empty place.
  std::vector<double> weights{};
};

class TapReservoir {
 public:
  TapReservoir(std::size_t capacity, std::size_t length, std::size_t longest_hop);

  void reset() noexcept;
  /// Multiplies the past by `keep`, then offers stretches that end within `hop`; the samples before it must
  /// be readable. `whole` describes all that has been seen.
  void add(std::span<const float> hop, double keep, const HistogramCell& whole) noexcept;
  [[nodiscard]] const TapVectors& vectors() const noexcept { return vectors_; }

  void serialize(Archive& archive);

 private:
  /// A stretch that is held, or one of the hop's.
  struct Candidate {
    const float* samples;
    double weight;
    /// The squared distance from the mean of its farthest sample.
    double peak;
  };

  void nominate(std::span<const float> hop, const HistogramCell& whole) noexcept;
  void thin() noexcept;

  TapVectors vectors_;
  /// Each held stretch's least and greatest sample.
  std::vector<std::array<float, 2>> ranges_;
  /// For each octave, the chances that have added up since a stretch was last kept.
  std::array<double, 32> credits_{};
  std::uint32_t draws_ = 0;
  std::vector<Candidate> candidates_;
};

}  // namespace gaussline
