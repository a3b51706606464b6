// Makes each channel N(0, 1) as it streams: y = probit(F(x)), where F is a Parzen estimate over a sliding
// window (Erdogmus, Jenssen, Rao and Principe 2006, eqs 6 and 10).
//
// Cost: O(1) a sample, and 4 bytes a window frame plus about 8 KiB a channel.
//
// Departures from the paper: samples are binned on a 128-point grid, and the default estimator works on an
// asinh axis and chooses its kernel size on the newest hop, held out whole. docs/methods.md says why.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/marginal.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

enum class Estimator {
  /// Copes with ties, heavy tails and oversampled signals.
  kRobust,
  /// Eqs 6 and 10 as printed: one kernel size on the plain axis, by leave-one-out likelihood.
  kPaper,
};

struct GaussianizerConfig {
  std::size_t channels = 1;
  /// Rounded up to a multiple of 8. The map is refitted every eighth of it, or less often while it fits.
  std::size_t window_frames = 4096;
  Estimator estimator = Estimator::kRobust;
  /// None, or one for each channel. They are saved with the stage, for `find_channels`.
  std::vector<std::string> channel_names{};
};

struct GaussianizerStatus {
  StreamCounts counts;
  bool frozen = false;
  /// Each channel's kernel size near its median, in the channel's units.
  std::vector<double> kernel_sizes;
};

/// A stage: see stage.hpp. The first 8 frames, and any missing sample, give 0.
class Gaussianizer : public Stage {
 public:
  explicit Gaussianizer(const GaussianizerConfig& config);

  [[nodiscard]] const GaussianizerStatus& status() noexcept;
  [[nodiscard]] static Gaussianizer load(std::span<const std::byte> state);
  [[nodiscard]] const GaussianizerConfig& config() const noexcept;

  /// Takes Gaussian values back to the input's units through the current maps.
  [[nodiscard]] bool inverse(InputView in, OutputView out) const noexcept;
  [[nodiscard]] bool inverse(DoubleInputView in, DoubleOutputView out) const noexcept;

  /// A channel's current estimate. Copy it to keep it. Throws std::out_of_range.
  [[nodiscard]] const Marginal& marginal(std::size_t channel) const;

 private:
  struct Impl;
  /// The base owns it.
  Impl* impl_;
};

}  // namespace gaussline
