// A short linear predictor fitted to one hop of one output. What it cannot predict is close to independent
// from sample to sample, which is what the likelihood assumes, and differences between the sources' spectra
// then count towards separating them.
#pragma once

#include <array>
#include <cstddef>

#include "kernels/kernels.hpp"
#include "separation/input_screen.hpp"

namespace gaussline {

/// A hop's first samples are only history.
inline constexpr std::size_t kPredictedFrames = kHopFrames - kPredictorOrder;

/// The lower triangle of a symmetric matrix over the lags, padded to a whole vector.
using LagTriangle = std::array<float, kPadding>;

struct Predictor {
  /// `y` holds a hop, with zeros before it. Unless `predict`, or if little is gained, the taps stay 1, 0,
  /// 0...
  Predictor(const float* y, bool predict) noexcept;

  /// The prediction error of the last `kPredictedFrames`: in `y` itself, or written to the hop at `work`.
  const float* residual(const float* y, float* work) const noexcept;

  Taps taps{1};
  bool active = false;
  /// Mean products of the hop's lagged copies. Their dot product with any predictor's `tap_products` is
  /// this output's power through that predictor.
  LagTriangle lag_products{};
  LagTriangle tap_products{1};
  float residual_power = 0;
};

}  // namespace gaussline
