// A linear predictor that follows one output's spectrum. What it cannot predict is close to independent from
// sample to sample, which is what the likelihood assumes, and differences between the sources' spectra then
// count towards separating them.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// A hop's autocorrelation, 1 at lag 0. The hop is tapered in `work`, since its edges would hide a spectrum's
/// valleys.
Taps autocorrelation(const float* y, float* work) noexcept;

class Predictor {
 public:
  /// Pools a hop's autocorrelation with the last few.
  void pool(const Taps& autocorrelation) noexcept;
  /// Whether the pooled spectrum is further from flat than chance would take it.
  [[nodiscard]] bool coloured() const noexcept { return coloured_; }

  /// Whether the signal hardly moves over the span of the taps, which then cannot tell it from another such.
  [[nodiscard]] bool slow() const noexcept { return pooled_.back() > 0.9F; }

  void bypass() noexcept {
    active_ = false;
    taps_ = response_ = {1};
  }
  /// Fits the taps as if white noise of `floor` times the signal's power were added.
  void fit(float floor) noexcept;
  /// False while the taps are 1, 0, 0...: fitted to chance, they would blur a white source's shape.
  [[nodiscard]] bool active() const noexcept { return active_; }
  [[nodiscard]] const Taps& taps() const noexcept { return taps_; }
  /// Its dot product with any signal's autocorrelation is that signal's power gain through the taps.
  [[nodiscard]] const Taps& response() const noexcept { return response_; }

  /// The hop's prediction error: `y` itself, or in `work` after zeros for the frames that are only history.
  /// There must be finite numbers before `y`.
  const float* residual(const float* y, float* work) const noexcept;
  [[nodiscard]] std::size_t history() const noexcept { return active_ ? kPredictorOrder : 0; }

  void serialize(Archive& archive) { archive(pooled_, hops_, taps_, response_, coloured_, active_); }

 private:
  Taps pooled_{};
  float hops_ = 0;
  Taps taps_{1};
  Taps response_{1};
  bool coloured_ = false;
  bool active_ = false;
};

}  // namespace gaussline
