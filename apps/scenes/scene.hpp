// Known mixtures to try a separator on, and the score of the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline {

/// Four instruments playing a slow piece that never ends or repeats, one to a channel, at about equal power
/// and within +-1. Each sample depends only on the rate and its frame's number.
class Scene {
 public:
  static constexpr std::array<std::string_view, 4> kNames = {"music-box", "flute", "guitar", "brushes"};

  /// Throws std::invalid_argument for a rate below 8 kHz.
  explicit Scene(double rate_hz);

  /// Fills `out` with the next frames. It never allocates. False, with nothing done, unless it has 4
  /// channels.
  bool render(OutputView out) noexcept;

 private:
  double rate_hz_;
  std::uint64_t frame_ = 0;
};

/// x = A s, where every channel hears every source about as loudly and A is well conditioned.
class Mixer {
 public:
  /// The seed picks the matrix. Throws std::invalid_argument.
  explicit Mixer(std::size_t channels, std::uint64_t seed = 0);

  /// As a stage's: see stage.hpp.
  bool process(InputView in, OutputView out) noexcept;
  /// A, row after row. Its columns have unit length.
  [[nodiscard]] const std::vector<double>& matrix() const noexcept { return matrix_; }

 private:
  std::vector<double> matrix_;
  std::vector<double> frame_;
};

constexpr OutputView one_channel(OutputView sound, std::size_t channel) noexcept {
  return {sound.channel(channel), sound.frames(), 1, sound.frame_stride(), 1};
}

/// Multiplies all of `sound` by one gain: to an RMS of 0.1, or less if a peak would pass 0.9.
void set_listening_level(OutputView sound) noexcept;

/// Takes off each channel's mean and gives it unit power. Missing samples, and a constant channel, become 0.
void standardise(OutputView sound) noexcept;

struct SourceMatch {
  std::size_t channel = 0;
  /// Signal to distortion: 10 log10(r^2 / (1 - r^2)) for the correlation r, held within +-120.
  double db = 0;
};

/// How cleanly known sources appear in some channels, with one gain and offset fitted over all that is added.
///
/// Cost: O(channels^2) a frame.
class SeparationScore {
 public:
  /// For that many sources and as many channels.
  explicit SeparationScore(std::size_t channels) : SeparationScore(channels, false) {}
  /// If `complex`, each of them is two neighbouring channels of the views, I then Q, and the gain has a
  /// phase.
  SeparationScore(std::size_t channels, bool complex);

  /// It never allocates. False, with nothing done, if the shapes are wrong.
  bool add(InputView sources, InputView channels) noexcept;
  void reset() noexcept;

  /// Each source's cleanest channel.
  [[nodiscard]] std::vector<SourceMatch> best() const;
  /// The same, but with a different channel for each: the cleanest pairs are settled first.
  [[nodiscard]] std::vector<SourceMatch> paired() const;

 private:
  [[nodiscard]] double db(std::size_t source, std::size_t channel) const noexcept;

  std::size_t signals_;
  /// Of a view.
  std::size_t channels_;
  double frames_ = 0;
  // These run over the sources, then the channels.
  std::vector<double> means_;
  std::vector<double> deviations_;
  std::vector<double> squares_;
  /// Sources x channels.
  std::vector<double> products_;
};

}  // namespace gaussline
