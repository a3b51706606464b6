// How likely each frame is. With h the channels' Gaussianizing maps and S the covariance of h(x)
// (Erdogmus, Jenssen, Rao and Principe 2006, eqs 4 and 5),
//
//   log f(x) = log N(h(x); 0, S) + sum of log h_i'(x_i).
//
// The p-value is the share of ordinary frames that are less likely still. It comes from frames that the
// model had not seen when it scored them, so it holds where the model is wrong too.
//
// Cost: O((channels x taps)^2) a frame, times the layers or components.
//
// Departures from the paper: h is piecewise linear with straight tails; h and S are shrunk when frames are
// few; a channel that wanders slowly is widened; and layers stand in for section 2.2's network, which has no
// density. docs/density.md says why.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

inline constexpr std::size_t kMaxLayers = 64;
inline constexpr std::size_t kMaxComponents = 64;
/// The limit on channels x taps for a model with layers or components.
inline constexpr std::size_t kMaxRefinedChannels = 64;
/// The limit on (taps - 1) x tap_spacing_frames.
inline constexpr std::size_t kMaxTapSpanFrames = 65536;
/// The fewest frames that a density can be fitted to.
inline constexpr std::size_t kMinDensityFrames = 32;
/// A frame with a p-value under this is an anomaly.
inline constexpr double kAnomalyPValue = 1e-5;

enum class Anomalies {
  /// They are learned once the window has held more than a stray few, so a fault that keeps coming back grows
  /// less surprising.
  kLearn,
  /// They are not learned, unless they go on for `shift_frames`.
  kSkip,
};

struct DensityConfig {
  std::size_t channels = 1;
  /// The recent frames that the model describes. 0 chooses 16384, or 128 x channels x taps if that is more.
  /// Of a window over 4096 frames, a sample of a quarter is kept, but no fewer than 4096.
  std::size_t window_frames = 0;
  /// The density is that of each frame together with `taps - 1` earlier ones. channels x taps is at most 512.
  std::size_t taps = 1;
  std::size_t tap_spacing_frames = 1;
  Anomalies anomalies = Anomalies::kLearn;
  /// After this many anomalies close together, the stream is taken to have moved, and the model follows.
  std::size_t shift_frames = 256;
  /// Clear it for rows in no time order, such as a sorted table: a slow trend is then not read as wander.
  bool time_ordered = true;
  /// For data that eq. 4 cannot fit: up to this many layers of Gaussianize-and-rotate, or a mixture of up to
  /// this many local models. Such a stage learns only in `fit`, and is always frozen.
  std::size_t layers = 0;
  std::size_t components = 0;
  /// None, or one for each channel. They are saved with the stage, for `find_channels`.
  std::vector<std::string> channel_names{};
};

struct DensityStatus {
  StreamCounts counts;
  bool frozen = false;
  /// False until there is a model, when the log-density is 0, and then until it has a calibration, when the
  /// p-value is 1. That takes about the first 50 frames.
  bool ready = false;
  std::uint64_t anomalies = 0;
  /// Times that anomalies lasted for `shift_frames`.
  std::uint64_t shifts = 0;
  /// How many were worth keeping.
  std::size_t layers = 0;
  std::size_t components = 0;
};

/// A stage: see stage.hpp. A frame with missing samples is scored on the rest, by eq. 4.
///
/// `process` gives 2 channels: the log-density in nats, and the p-value. With room for 2 + channels, it also
/// gives each channel's blame: how many nats more surprising than usual it is, given all the others.
class Density : public Stage {
 public:
  /// The columns of `process`'s output.
  static constexpr std::size_t kLogDensity = 0;
  static constexpr std::size_t kPValue = 1;
  static constexpr std::size_t kFirstBlame = 2;

  explicit Density(const DensityConfig& config);

  [[nodiscard]] const DensityStatus& status() noexcept;
  [[nodiscard]] static Density load(std::span<const std::byte> state);
  /// The settings in force, with every automatic choice filled in.
  [[nodiscard]] const DensityConfig& config() const noexcept;

  /// Resets, learns from these frames all at once, less any stray glitches, and freezes. It allocates, so
  /// call it off the audio thread. Throws std::invalid_argument for the wrong channels or too few frames.
  void fit(InputView frames);
  void fit(DoubleInputView frames);

  // The rest allocate, and their frames have channels x taps columns: the newest frame's, then each earlier
  // one's. They throw std::invalid_argument for a wrong shape, and std::logic_error if there is no model yet.

  /// Fills `out` with independent draws. The same seed gives the same ones.
  void draw(OutputView out, std::uint64_t seed) const;
  void draw(DoubleOutputView out, std::uint64_t seed) const;
  /// The invertible map that takes the density to N(0, I). A mixture of components has none.
  void forward(InputView in, OutputView out) const;
  void forward(DoubleInputView in, DoubleOutputView out) const;
  void inverse(InputView in, OutputView out) const;
  void inverse(DoubleInputView in, DoubleOutputView out) const;

 private:
  struct Impl;
  /// The base owns it.
  Impl* impl_;
};

}  // namespace gaussline
