// Turns records, in which each channel has its own number of samples, into frames at the fastest one's rate.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gaussline/filters.hpp"

namespace gaussline::io {

class RateAligner {
 public:
  explicit RateAligner(std::size_t frames_per_record) : frames_per_record_(frames_per_record) {}

  /// A channel of `codes` keeps its values instead of being interpolated.
  void add_channel(std::size_t samples_per_record, bool codes);

  /// One record's samples of one channel.
  void push(std::size_t channel, std::span<const float> samples);
  /// Ends a stretch of records, which releases the frames that the resamplers were holding back.
  void finish();
  /// Takes up to `frames` interleaved frames, and returns how many.
  std::size_t pop(float* samples, std::size_t frames);

 private:
  struct Queue {
    std::optional<Resampler> resampler;
    std::vector<float> samples;
    std::size_t taken = 0;

    /// Lets `produce` write up to `room` more samples and say how many it did.
    template <class Producer>
    void append(std::size_t room, const Producer& produce);
  };

  std::size_t frames_per_record_;
  std::vector<Queue> queues_;
  bool pushed_ = false;
};

}  // namespace gaussline::io
