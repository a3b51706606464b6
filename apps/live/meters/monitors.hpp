// Ways to watch and hear a running stream. Their `add` and `process` never
// allocate, and take views with the channels that they were built for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gaussline/density.hpp"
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

struct Surprise {
  /// The mean of -log p over some frames. It is about 1 while the stream keeps its ways, whatever they are.
  double nats = 0;
  /// The channel with the most blame in those frames.
  std::size_t channel = 0;
};

/// Sums up a Density's scores, one stretch of the stream after another. Each channel is scored together with
/// its second difference. Loud and quiet passages leave the density of sound's samples too broad to show a
/// new mixture, while the differences keep to the few directions of the brightest sources.
///
/// Anomalies are not learned until they have lasted for a twentieth of the window.
class SurpriseMeter {
 public:
  /// Throws as Density does.
  SurpriseMeter(std::size_t channels, std::size_t window_frames);

  void add(InputView in) noexcept;
  /// Of the frames since the last reading. Nothing if there were none that it could judge.
  [[nodiscard]] std::optional<Surprise> read() noexcept;

 private:
  void score(InputView piece) noexcept;

  Density density_;
  /// Each channel's last two samples, the newer first.
  std::vector<std::array<float, 2>> past_;
  /// The channels, then their differences.
  std::vector<float> features_;
  std::vector<float> scores_;
  std::vector<double> blame_;
  double nats_ = 0;
  std::uint64_t frames_ = 0;
};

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
