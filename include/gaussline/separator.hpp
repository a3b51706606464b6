// Blind separation of an instantaneous mixture in one causal pass: y = B (x - mean), where B minimises the
// outputs' mutual information, sum H(y_i) - log |det B|.
//
// A search (whitening, then rotation) finds the basin. A tracker then takes a Newton step every 256
// frames, steered by each output's own shape and spectrum, so there is no learning rate and no word on the
// sources. Each output keeps its source and its sign.
//
// Cost: O(channels^2) a frame, times 1 + revisits.
//
// Departure from Erdogmus, Rao and Principe 2004: the outputs are Gaussianized after the rotation, since
// the minimum of the paper's own cost is not the separating rotation. docs/methods.md has the details.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/sensor_curve.hpp"
#include "gaussline/source_distribution.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

inline constexpr std::size_t kMaxRevisits = 1024;
inline constexpr std::size_t kMaxPostNonlinearChannels = 16;

enum class Model {
  /// Outputs keep the input's units: each is as large as its source is across the channels.
  kLinear,
  /// Gaussianizes the channels first, which roughly undoes bent sensors. Outputs have unit variance.
  kHomomorphic,
  /// Learns each sensor's curve together with the matrix. Outputs have unit variance.
  kPostNonlinear,
};

struct SeparatorConfig {
  std::size_t channels = 2;
  double rate_hz = 48'000;
  Model model = Model::kLinear;
  /// The number of outputs, taken from the strongest principal components. 0 gives one a channel.
  std::size_t components = 0;
  /// Recent frames kept for searching and revisiting. 0 chooses from the rate and the channels.
  std::size_t window_frames = 0;
  /// Old frames learned from again for each new one, at first: the effort tapers off as the matrix settles.
  /// Unset chooses from the rate: none from 4 kHz up.
  std::optional<std::size_t> revisits = std::nullopt;
  /// Learning ignores wander slower than this; the outputs keep it. Unset is 1 Hz, or rate / 250 if less.
  std::optional<double> learning_highpass_hz = std::nullopt;
  /// Neighbouring channels are I and Q, and so are neighbouring outputs. Every count and index here still
  /// takes them apart, and B holds a + jb as the block [a -b; b a].
  bool complex = false;
  /// What is known of the sources, in the linear model: a distribution for each output in turn, or one for
  /// all.
  std::vector<SourceDistribution> sources{};
  /// None, or one for each channel. They are saved with the stage, for `find_channels`.
  std::vector<std::string> channel_names{};
};

struct OutputStatus {
  /// False for a spare output, which is all zeros because the input holds fewer sources than that.
  bool active = false;
  /// Its source has been 30 dB under its usual level for a long while. The figures below are from before
  /// that.
  bool silent = false;
  /// False if it cannot be told from another output, still shares much with one, or is only faint noise.
  /// Measured on the last few seconds, frozen or not. I and Q share it, and their dependence.
  bool separated = false;
  /// Its part of the power at the input, from 0 to 1.
  double power_share = 0;
  double skew = 0;
  /// 0 for a Gaussian.
  double excess_kurtosis = 0;
  /// From 0 to 1: the most that it shares with any one other output. NaN until that has been measured.
  double dependence = std::numeric_limits<double>::quiet_NaN();
  /// In the output's own units.
  double variance = 0;
  /// The source that it once held is not to be found: the mixture has changed, or a sensor has failed. While
  /// that lasts, `remove` leaves it in.
  bool lost = false;
};

struct SeparatorStatus {
  StreamCounts counts;
  bool frozen = false;
  /// The matrix has settled, and a fresh search finds nothing better.
  bool locked = false;
  /// Two or more sources are separated, and any other output is only noise. It need not be locked.
  bool separated = false;
  /// The number of outputs that are active and not silent.
  std::size_t rank = 0;
  /// The mean over the measured outputs: near 0 when they are independent, at most 1. NaN until then.
  double dependence = std::numeric_limits<double>::quiet_NaN();
  /// Times that the mixture changed so much that a locked matrix was given up.
  std::uint64_t relocks = 0;
  std::vector<OutputStatus> outputs;
  /// About how many of the newest frames the matrix rests on: 0 while it follows a drift.
  std::uint64_t steady_frames = 0;
};

/// A stage: see stage.hpp. A missing sample is read as its channel's mean, except while removing.
/// While kLinear learns, its outputs are limited to twice the input's peak length across its channels.
class Separator : public Stage {
 public:
  explicit Separator(const SeparatorConfig& config);

  [[nodiscard]] const SeparatorStatus& status() noexcept;
  [[nodiscard]] static Separator load(std::span<const std::byte> state);
  /// The settings in force, with every automatic choice filled in.
  [[nodiscard]] const SeparatorConfig& config() const noexcept;

  /// Makes `process` give the input channels less these outputs, offsets kept. I and Q go together. An empty
  /// list gives the input back. Nothing is removed until the first lock or a freeze. The removal follows each
  /// output's source, and rests while that is `lost`. An output that was not in the last list stands for what
  /// it now holds. A spike, a gap or a stuck sensor stays in its own channel, where a gap is filled from the
  /// others. It allocates only to throw std::invalid_argument, for an index out of range or a model other
  /// than kLinear.
  void remove(std::span<const std::size_t> outputs);
  /// Makes `process` give the sources again.
  void stop_removing() noexcept;

  /// B, components x channels, row after row. It acts on the channels after any Gaussianizers or curves.
  [[nodiscard]] std::vector<double> unmixing() const;
  /// A, channels x components, row after row: x - mean = A y.
  [[nodiscard]] std::vector<double> mixing() const;
  [[nodiscard]] std::vector<double> mean() const;
  /// A sensor's curve in the post-nonlinear model. Copy it to keep it. Throws std::invalid_argument for
  /// another model or a channel out of range.
  [[nodiscard]] const SensorCurve& curve(std::size_t channel) const;

 private:
  friend class RecordingSeparator;
  /// Fits the matrix to the newest frames all at once. The separator is frozen.
  void fit_newest(std::size_t frames);
  /// Every output stands for whatever it now holds.
  void release_sources() noexcept;

  struct Impl;
  /// The base owns it.
  Impl* impl_;
};

}  // namespace gaussline
