// The score of a circular complex signal whose I and Q have about unit variance. Its density f depends on
// the envelope r alone, so
//
//   psi(y) = w(r) y,   w = -f' / (r f),   f = the Parzen estimate of r, over the area of each ring.
//
// That sees a constant modulus or a ring of symbols, which I and Q taken apart would blur.
#pragma once

#include <cstddef>

#include "marginal/score_table.hpp"
#include "state/archive.hpp"

namespace gaussline {

class EnvelopeScore {
 public:
  /// Starts with the Gaussian score.
  EnvelopeScore() noexcept;

  /// w at each `envelope * inverse_level`. It learns from them, as ScoreEstimator does.
  void weigh(const float* envelope, float inverse_level, float* w, std::size_t count, float novelty) noexcept;

  /// E psi', for I or Q.
  [[nodiscard]] float information() const noexcept { return table_.information; }

  void serialize(Archive& archive) { archive(table_); }

 private:
  void refresh() noexcept;

  /// Its counts are mirrored about zero, so that the kernel meets no edge there.
  ScoreTable table_;
};

}  // namespace gaussline
