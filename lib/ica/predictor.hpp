// Linear prediction (LPC) of one real or complex signal, by the autocorrelation method. What it cannot
// predict is close to independent from sample to sample, which is what a likelihood assumes.
//
// Cost: 16 multiplications a sample for each of measuring and filtering; four times that for I and Q.
#pragma once

#include <array>
#include <cstddef>

#include "base/matrix.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Something for each lag: the real parts, then the imaginary ones.
using Lags = std::array<Taps, 2>;

/// A hop of a signal is one row, or two for I and Q.
class Predictor {
 public:
  /// Scratch for any of the methods, which has this many rows of a hop.
  static constexpr std::size_t kWorkRows = 2;

  explicit Predictor(bool complex) noexcept : complex_(complex) {}

  /// Returns a hop's autocorrelation, 1 at lag 0, and pools it with the last few.
  Lags measure(Rows<const float> y, Matrix<float>& work) noexcept;

  /// Whether the pooled spectrum is further from flat than chance would take it. If not, the taps stay at 1,
  /// 0, 0...: fitted to chance, they would blur a white source's shape.
  [[nodiscard]] bool coloured() const noexcept { return coloured_; }
  /// About how many neighbouring samples are worth one independent one (Bartlett's formula).
  [[nodiscard]] float redundancy() const noexcept;

  /// Fits the taps as if white noise of `floor` times the signal's power were added.
  void fit(float floor) noexcept;
  /// Its dot product with any signal's autocorrelation is that signal's power gain through the taps.
  [[nodiscard]] const Lags& response() const noexcept { return response_; }
  /// The frames at a hop's start that have no prediction.
  [[nodiscard]] std::size_t history() const noexcept { return coloured_ ? kPredictorOrder : 0; }

  /// The prediction error, after zeros for the history. There must be finite numbers before `y`.
  void whiten(Rows<const float> y, Rows<float> error, Matrix<float>& work) const noexcept;
  /// sums += gain times the transpose of that filter, applied to `x`, which is followed by zeros.
  void add_transposed(Rows<const float> x, float gain, Rows<float> sums, Matrix<float>& work) const noexcept;

  void serialize(Archive& archive) { archive(pooled_, hops_, coloured_); }

 private:
  bool complex_;
  Lags pooled_{};
  float hops_ = 0;
  bool coloured_ = false;
  // Scratch.
  Lags taps_{Taps{1}};
  Lags response_{Taps{1}};
};

}  // namespace gaussline
