// Seeded test signals with known answers. They come from integer arithmetic and plain formulas, so they do
// not depend on the standard library's distributions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline::test {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  std::uint64_t next();
  /// Strictly between 0 and 1.
  double uniform();
  double normal();

 private:
  std::uint64_t state_;
};

/// Planar samples.
struct Signal {
  Signal(std::size_t channel_count, std::size_t frame_count)
      : channels(channel_count), frames(frame_count), samples(channel_count * frame_count) {}

  std::span<float> operator[](std::size_t c) { return {samples.data() + c * frames, frames}; }
  std::span<const float> operator[](std::size_t c) const { return {samples.data() + c * frames, frames}; }
  OutputView view() { return planar(samples.data(), frames, channels); }
  [[nodiscard]] InputView view() const { return planar(samples.data(), frames, channels); }
  [[nodiscard]] Signal slice(std::size_t first, std::size_t count) const;
  /// Overwrites the frames from `first` on.
  void paste(std::size_t first, const Signal& part);

  std::size_t channels;
  std::size_t frames;
  std::vector<float> samples;
};

/// All have zero mean and unit variance, but for the last two.
enum class Shape { kNormal, kLaplace, kUniform, kExponential, kBimodal, kSkewed, kLognormal, kCauchy };

double draw(Shape shape, Random& random);
Signal sources(const std::vector<Shape>& shapes, std::size_t frames, Random& random);

/// Rows of a matrix.
using Table = std::vector<std::vector<double>>;

Table from_rows(const std::vector<double>& values, std::size_t columns);
Table product(const Table& a, const Table& b);
/// Square, with singular values from 1 down to 1 / condition.
Table random_mixing(std::size_t size, Random& random, double condition = 10);
/// Uses as many of the matrix's columns as there are sources.
Signal mix(const Table& matrix, const Signal& sources);

/// Filters a channel by 1 / (1 - pole z^-1), keeping its variance.
void colour(std::span<float> channel, double pole);

/// Real talkers at 8 kHz and unit variance, from Debian's codec2-examples. Up to 3, and 13 seconds.
Signal talkers(std::size_t count, std::size_t frames);

/// The whole signal through a stage.
Signal through(auto& stage, const Signal& in, std::size_t output_channels = 0) {
  Signal out(output_channels == 0 ? in.channels : output_channels, in.frames);
  stage.process(in.view(), out.view());
  return out;
}

}  // namespace gaussline::test
