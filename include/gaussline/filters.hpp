// The filters, and a resampler. For that, link gaussline::stream, which brings liquid-dsp.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "gaussline/filter.hpp"
#include "gaussline/frames.hpp"

namespace gaussline {

inline constexpr double kMaxDownsampling = 4096;
inline constexpr double kMaxUpsampling = 1 << 20;

struct ResamplerConfig {
  std::size_t channels = 1;
  double input_rate_hz = 48'000;
  double output_rate_hz = 48'000;
  /// Channels of codes, such as triggers. They keep their values, and a pulse shorter than an output frame
  /// is stretched to one.
  std::vector<std::size_t> held_channels = {};
};

/// Changes the rate: y(k) = sum x(n) h(k r - n), where r is the input rate over the output rate and h is a
/// Kaiser-windowed sinc. It is flat to 80% of the lower Nyquist frequency, and aliases are 90 dB down.
///
/// There is no delay in the result: output k is the signal at the time of input k r, and r is kept as a
/// fraction, so it never drifts. Instead an output appears only once `lookahead_frames()` later inputs have
/// come, or at `flush`. N inputs give ceil(N / r) outputs in all, the same however they are cut into blocks.
///
/// The first and last samples are taken to go on for ever. A constant comes out exactly, and an offset costs
/// no accuracy. An output is NaN if its nearest input is not finite.
///
/// Cost: 64 multiplications for each sample at the higher rate; twice that for an awkward ratio.
class Resampler {
 public:
  /// Throws std::invalid_argument.
  explicit Resampler(const ResamplerConfig& config);
  Resampler(Resampler&& other) noexcept;
  Resampler& operator=(Resampler&& other) noexcept;
  ~Resampler();

  /// Takes all of `in` and returns the number of frames put in `out`, which is other memory, with room for
  /// `max_output_frames(in.frames())`. It never allocates. Throws std::invalid_argument for a wrong shape.
  std::size_t process(InputView in, OutputView out);
  std::size_t process(DoubleInputView in, DoubleOutputView out);
  /// Ends the stream: gives the frames still owed, then resets. `out` needs room for
  /// `max_output_frames(lookahead_frames())`.
  std::size_t flush(OutputView out);
  std::size_t flush(DoubleOutputView out);
  void reset() noexcept;

  [[nodiscard]] std::size_t max_output_frames(std::size_t input_frames) const noexcept;
  /// In input frames.
  [[nodiscard]] std::size_t lookahead_frames() const noexcept;
  [[nodiscard]] const ResamplerConfig& config() const noexcept;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gaussline
