// The score of a circular complex signal whose I and Q have about unit variance. Its density f depends on
// the envelope r alone, so
//
//   psi(y) = w(r) y,   w = -f' / (r f),   f = the Parzen estimate of r, over the area of each ring.
//
// That sees a constant modulus or a ring of symbols, which I and Q taken apart would blur.
#pragma once

#include <cstddef>

#include "base/archive.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {

class EnvelopeScore {
 public:
  /// Starts with the Gaussian score.
  EnvelopeScore() noexcept;

  /// w at each `envelope * inverse_level`. It learns from them, as ScoreEstimator does.
  void weigh(const float* envelope, float inverse_level, float* w, std::size_t count, float novelty) noexcept;

  /// E psi', for I or Q.
  [[nodiscard]] float information() const noexcept { return information_; }

  void serialize(Archive& archive);

 private:
  void refresh() noexcept;

  Spline spline_{};
  float information_ = 1;
  /// Mirrored about zero, so that the kernel meets no edge there.
  BinValues counts_{};
  float independent_ = 0;
  Tally tally_{};
  std::size_t pending_ = 0;
};

}  // namespace gaussline
