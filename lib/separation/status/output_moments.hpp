// The first four moments of each output, over a memory that grows to a limit.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "dsp/input_screen.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

class OutputMoments {
 public:
  explicit OutputMoments(std::size_t outputs, std::uint64_t most_hops = 16384)
      : most_hops_(most_hops), outputs_(outputs) {}

  void reset() noexcept {
    std::ranges::fill(outputs_, Output{});
    hops_ = 0;
  }

  void observe(const Matrix<float>& y) noexcept {
    const double share = 1 / static_cast<double>(std::min(++hops_, most_hops_));
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      Output& output = outputs_[i];
      const std::array<float, 4> sums = kernels().power_sums(y[i], kHopFrames);
      output.quiet_hops = sums[1] / kHopFrames <= 1e-3 * output.moments[1] ? output.quiet_hops + 1 : 0;
      for (std::size_t k = 0; k < sums.size() && !silent(i) && std::isfinite(sums[3]); ++k)
        output.moments[k] += share * (sums[k] / kHopFrames - output.moments[k]);
    }
  }

  /// It has been 30 dB under its usual power for a long while, and its moments are from before that.
  [[nodiscard]] bool silent(std::size_t output) const noexcept {
    return outputs_[output].quiet_hops >= kHopsUntilSilent;
  }

  [[nodiscard]] double power(std::size_t output) const noexcept {
    const auto& m = outputs_[output].moments;
    return std::max(m[1] - m[0] * m[0], 0.0);
  }

  [[nodiscard]] double skew(std::size_t output) const noexcept {
    const auto& m = outputs_[output].moments;
    const double variance = power(output);
    return variance > 0 ? (m[2] - m[0] * (3 * m[1] - 2 * m[0] * m[0])) / (variance * std::sqrt(variance)) : 0;
  }

  [[nodiscard]] double excess_kurtosis(std::size_t output) const noexcept {
    const auto& m = outputs_[output].moments;
    const double variance = power(output);
    const double fourth = m[3] - m[0] * (4 * m[2] - m[0] * (6 * m[1] - 3 * m[0] * m[0]));
    return variance > 0 ? fourth / (variance * variance) - 3 : 0;
  }

  void serialize(Archive& kept, Archive* scratch) {
    for (Output& output : outputs_) kept(output.moments);
    std::uint64_t frames = hops_ * kHopFrames;
    kept(frames);
    hops_ = frames / kHopFrames;
    if (scratch == nullptr) return;
    for (Output& output : outputs_) (*scratch)(output.quiet_hops);
  }

 private:
  static constexpr std::uint64_t kHopsUntilSilent = 64;

  struct Output {
    /// Means of y, y^2, y^3 and y^4.
    std::array<double, 4> moments{};
    std::uint64_t quiet_hops = 0;
  };

  std::uint64_t most_hops_;
  std::vector<Output> outputs_;
  std::uint64_t hops_ = 0;
};

}  // namespace gaussline
