// Gives a stream zero mean and identity covariance: y = W (x - mean), over a sliding window.
//
// With D the channels' standard deviations and V L V' their correlation matrix, W is V L^-1/2 V' D^-1 or
// L^-1/2 V' D^-1. Working on correlations makes the output the same in any units. Each new W is faded in.
//
// Cost: O(channels^2) a frame, and an eigendecomposition every sixteenth of the window.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

enum class WhiteningForm {
  /// Each output stays as close as it can to its own input channel.
  kSymmetric,
  /// Principal components, strongest first. They keep their signs, and two near equals keep their places.
  kPrincipal,
};

struct WhitenerConfig {
  std::size_t channels = 1;
  /// 0 chooses 16384, or 128 a channel if that is more.
  std::size_t window_frames = 0;
  WhiteningForm form = WhiteningForm::kSymmetric;
  /// None, or one for each channel. They are saved with the stage, for `find_channels`.
  std::vector<std::string> channel_names{};
};

struct WhitenerStatus {
  StreamCounts counts;
  bool frozen = false;
  /// The number of directions in which the input varies. The others are dropped, not amplified.
  std::size_t rank = 0;
};

/// A stage: see stage.hpp. A missing sample is read as its channel's mean.
class Whitener : public Stage {
 public:
  explicit Whitener(const WhitenerConfig& config);

  [[nodiscard]] const WhitenerStatus& status() noexcept;
  [[nodiscard]] static Whitener load(std::span<const std::byte> state);
  /// The settings in force, with every automatic choice filled in.
  [[nodiscard]] const WhitenerConfig& config() const noexcept;

  /// W, a row an output.
  [[nodiscard]] std::vector<double> matrix() const;
  [[nodiscard]] std::vector<double> mean() const;

 private:
  struct Impl;
  /// The base owns it.
  Impl* impl_;
};

}  // namespace gaussline
