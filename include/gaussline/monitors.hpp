// Ways to watch and hear a running stream (target gaussline::stream). Their `add` and `process` never
// allocate, and take views with the channels that they were built for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/sensor_curve.hpp"

namespace gaussline {

struct SampleRange {
  float low = 0;
  float high = 0;
};

/// Each channel's least and greatest sample in each of the latest columns, as an oscilloscope draws them.
class Envelope {
 public:
  Envelope(std::size_t channels, std::size_t columns, std::size_t column_frames);

  void add(InputView in) noexcept;
  /// The finished columns, oldest first. One that had only missing samples is NaN.
  [[nodiscard]] std::vector<SampleRange> columns(std::size_t channel) const;

 private:
  std::size_t channels_;
  /// With one more for the unfinished column.
  std::size_t places_;
  std::size_t column_frames_;
  std::uint64_t frames_ = 0;
  std::vector<SampleRange> extents_;
};

/// At most `capacity` frames, spread over the latest `span_frames`. Their spacing is uneven, so that a
/// periodic signal is not always caught at the same phases.
class RecentFrames {
 public:
  RecentFrames(std::size_t channels, std::size_t capacity, std::size_t span_frames);

  void add(InputView in) noexcept;
  /// In no order, but in the same one for each channel, and for two of these that were fed in step.
  [[nodiscard]] std::span<const float> channel(std::size_t index) const noexcept;

 private:
  std::size_t capacity_;
  std::size_t stride_;
  std::vector<float> samples_;
  std::uint64_t kept_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t next_frame_ = 0;
};

/// The range of the finite samples, less that share of them at each end. It is never empty.
[[nodiscard]] SampleRange central_range(std::span<const float> samples, double tail_share);

/// The density of the finite samples, in equal bins across `range`.
[[nodiscard]] std::vector<double> histogram(std::span<const float> samples, SampleRange range,
                                            std::size_t bins);

/// Two outputs, and two inputs as far as those outputs explain them. With only two channels that is the
/// inputs themselves; with more, it leaves out the other sources, which would blur the picture.
struct SourcePlane {
  /// Row after row.
  using Matrix = std::array<double, 4>;

  /// The outputs with zero mean and unit variance, less the frames in which anything is missing.
  std::array<std::vector<float>, 2> outputs;
  /// These take them to the inputs at unit variance, and to those inputs whitened.
  Matrix to_mixed{};
  Matrix to_whitened{};
};

/// The four signals are of one length.
[[nodiscard]] SourcePlane source_plane(std::array<std::span<const float>, 2> inputs,
                                       std::array<std::span<const float>, 2> outputs);

/// A learned curve beside the true one.
struct CurveMatch {
  /// For each true reading, the value that the learned curve gives.
  std::vector<double> values;
  /// The RMS of their errors, over that of the true values.
  double error = 0;
};

/// `readings` are what the sensor gives for `values`. The gain and the offset, which blind learning leaves
/// open, are fitted by least squares.
[[nodiscard]] CurveMatch match_curve(const SensorCurve& learned, std::span<const double> values,
                                     std::span<const double> readings);

/// Makes one channel fit to play, whatever its units: takes off its offset, brings it to the level of a
/// reference or to an RMS of 0.2 if that is less, and limits it to the reference's recent peak and to 0.9.
class LevelMatcher {
 public:
  LevelMatcher(std::size_t reference_channels, double rate_hz);

  /// `in` and `out` have one channel. A missing sample gives silence.
  void process(InputView reference, InputView in, OutputView out) noexcept;
  /// For when `in` becomes another signal.
  void reset() noexcept;

 private:
  double rate_hz_;
  /// The reference's channels, then the signal.
  std::vector<double> means_;
  double frames_ = 0;
  double reference_power_ = 0;
  double reference_peak_ = 0;
  double power_ = 0;
  double limiter_gain_ = 1;
};

}  // namespace gaussline
