// How closely the outputs' activity moves together from sample to sample. One source too many, clipping, or
// two tones left mixed may show no coherence, but the outputs are then busy, or held back, at the same
// instants.
//
// An output's activity is the size of its steps, taken against the hop's own mean so that swelling together
// does not count. That of a flat output, whose level is steady, is the size of its samples.
#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "state/archive.hpp"

namespace gaussline {

class ActivityMonitor {
 public:
  explicit ActivityMonitor(std::size_t outputs);

  void reset() noexcept;

  /// Takes one output's hop, given its long-run moments.
  void add(std::size_t output, const float* y, float mean, float variance, double excess_kurtosis) noexcept;
  /// Call once every output has been added.
  void end_hop() noexcept;

  [[nodiscard]] float hops() const noexcept { return hops_; }
  /// From 0 to 1: three times the correlation of the two activities, beyond what chance gives.
  [[nodiscard]] double dependence(std::size_t i, std::size_t j) const noexcept;

  void serialize(Archive& archive) { archive(sizes_, step_powers_, sums_, squares_, weights_, hops_); }

 private:
  /// Each output's mean size and mean squared step.
  std::vector<float> sizes_;
  std::vector<float> step_powers_;
  /// Lower triangles: weighted means of the hops' correlations, of their squares, and of 1.
  Matrix<float> sums_;
  Matrix<float> squares_;
  Matrix<float> weights_;
  float hops_ = 0;
  // Scratch.
  Matrix<float> activities_;
  Matrix<float> products_;
  /// From 0 to 1: a faint output holds only traces of the others, and has little say.
  std::vector<float> says_;
};

}  // namespace gaussline
