// Follows a stream's marginals and lag statistics, from which any nonlinear device's effect on it can be
// predicted without running the device (Erdogmus, Jenssen, Rao and Principe 2006, section 3.3).
//
// Cost: O(lags) a sample. A channel holds about 20 KiB a lag with the lag table, plus 2 MiB.
//
// Departures from the paper: its theorem is exact only if the Gaussianized taps are jointly Gaussian, so by
// default a table of each lag's joint distribution and a sample of real tap vectors are kept instead.
// docs/price.md has the methods.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gaussline/devices.hpp"
#include "gaussline/frames.hpp"
#include "gaussline/signal_model.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

inline constexpr std::size_t kMaxLags = 1024;
inline constexpr std::size_t kMinTapVectors = 64;
inline constexpr std::size_t kMaxTapVectors = 16'384;
/// The limit on (channels + 2 x pairs) x (lags + 64), which bounds the memory at about 2 GiB.
inline constexpr std::size_t kMaxLagRows = std::size_t{1} << 16;
/// A window that never forgets.
inline constexpr std::size_t kWholeStream = 0;

enum class PriceMethod {
  /// Right for any stationary input.
  kAuto,
  /// The paper's: cheaper, and right if `copula_misfit` is small.
  kTheorem,
};

struct PriceConfig {
  std::size_t channels = 1;
  /// The delay line's length. With 0 only the marginals are followed, which is enough for `levels`.
  std::size_t lags = 64;
  /// The past's weight falls by a factor of e over this many frames; or kWholeStream.
  std::size_t window_frames = std::size_t{1} << 17;
  PriceMethod method = PriceMethod::kAuto;
  /// Neighbouring channels are I and Q of one signal.
  bool complex = false;
  /// The most real tap vectors kept for devices with memory.
  std::size_t tap_vectors = 768;
  /// Real channels whose lag statistics with one another are followed too.
  std::vector<std::array<std::size_t, 2>> pairs = {};
  /// None, or one for each channel. They are saved with the stage, for `find_channels`.
  std::vector<std::string> channel_names{};
};

struct PriceStatus {
  /// Spikes are part of what a device would see, so they are learned from and not counted.
  StreamCounts counts;
  bool frozen = false;
};

/// Two channels, a and b, each through its own device. Element `lags + k` is for a(t) and b(t + k).
struct CrossPrediction {
  /// Of the Gaussianized inputs.
  std::vector<double> rho;
  /// The mean product of the outputs.
  std::vector<double> correlation;
  /// Its derivative in rho (eq. 19).
  std::vector<double> sensitivity;
};

/// The statistics at one moment. It does not change, and any thread may use it.
class PriceSnapshot {
 public:
  /// How many of the stream's frames it has taken in.
  [[nodiscard]] std::uint64_t frames() const noexcept;
  /// The channels, or the IQ pairs.
  [[nodiscard]] std::size_t signals() const noexcept;
  /// False until the signal has had a sample that is not missing.
  [[nodiscard]] bool ready(std::size_t signal) const noexcept;
  /// About a millisecond's work, so keep the result. Throws std::out_of_range unless the signal is ready.
  [[nodiscard]] SignalModel model(std::size_t signal = 0) const;
  /// For `PriceConfig::pairs[pair]` and memoryless devices. Throws as `model` and `predict` do.
  [[nodiscard]] CrossPrediction predict_pair(std::size_t pair, const Device& first,
                                             const Device& second) const;

 private:
  friend class PriceAnalyser;
  struct Statistics;
  explicit PriceSnapshot(std::shared_ptr<const Statistics> statistics) : statistics_(std::move(statistics)) {}

  std::shared_ptr<const Statistics> statistics_;
};

/// A stage: see stage.hpp. The samples pass through unchanged, except that a missing one becomes 0. A device
/// acts on the true level, so no offset is taken off.
///
/// Frames are taken in a hop at a time, and hops double up to half of the window or 65,536. The work on a hop
/// is spread over the start of the next, so the first is longer the more channels and lags there are: at 64
/// lags, 128 frames for one channel and 1024 for eight.
class PriceAnalyser : public Stage {
 public:
  explicit PriceAnalyser(const PriceConfig& config);

  using Stage::process;
  /// Only listens.
  bool process(InputView in) noexcept;
  [[nodiscard]] const PriceStatus& status() noexcept;
  [[nodiscard]] static PriceAnalyser load(std::span<const std::byte> state);
  [[nodiscard]] const PriceConfig& config() const noexcept;

  /// Up to the last hop that was taken in; after `freeze`, everything. Any thread may call it at any time,
  /// and the thread that runs the stage never waits for it. It allocates.
  [[nodiscard]] PriceSnapshot snapshot() const;

 private:
  struct Impl;
  /// The base owns it.
  Impl* impl_;
};

}  // namespace gaussline
