// Sines, whose filtered and resampled forms are known exactly.
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <span>
#include <vector>

namespace gaussline::test {

inline std::vector<float> tone(double frequency_hz, double rate_hz, std::size_t frames, double offset = 0) {
  std::vector<float> samples(frames);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const double cycles = frequency_hz * static_cast<double>(frame) / rate_hz;
    samples[frame] = static_cast<float>(offset + std::sin(2 * std::numbers::pi * cycles));
  }
  return samples;
}

/// The amplitude at one frequency. `samples` holds a whole number of its cycles.
inline double amplitude_at(std::span<const float> samples, double frequency_hz, double rate_hz) {
  std::complex<double> sum;
  for (std::size_t frame = 0; frame < samples.size(); ++frame) {
    const double cycles = frequency_hz * static_cast<double>(frame) / rate_hz;
    sum += static_cast<double>(samples[frame]) * std::polar(1.0, 2 * std::numbers::pi * cycles);
  }
  return 2 * std::abs(sum) / static_cast<double>(samples.size());
}

/// Leaves out `margin` samples at each end. NaN if any difference is.
inline double largest_difference(std::span<const float> a, std::span<const float> b, std::size_t margin = 0) {
  double largest = 0;
  for (std::size_t index = margin; index + margin < a.size(); ++index) {
    const double difference = std::abs(static_cast<double>(a[index]) - b[index]);
    if (difference > largest || std::isnan(difference)) largest = difference;
  }
  return largest;
}

}  // namespace gaussline::test
