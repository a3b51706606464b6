// Tells from the tracker's gradient whether the mixture is changing.
//
// At the solution each element of the gradient is noise, so over recent hops its sum, squared, is about its
// sum of squares. The mean of that ratio over the pairs is 1 on a steady mixture, whatever the sources' sizes
// and shapes, and rises when the matrix lags behind.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "state/archive.hpp"

namespace gaussline {

class ChangeMonitor {
 public:
  ChangeMonitor(std::size_t outputs, float memory_hops);

  void reset() noexcept;

  /// Returns the ratio less 1, in units of how far chance alone takes it. An output whose element
  /// of `counted` is 0 sits this hop out.
  float observe(const Matrix<float>& gradient, std::size_t rank,
                std::span<const float> counted = {}) noexcept;

  void serialize(Archive& archive) { archive(sums_, squares_); }

 private:
  float keep_;
  Matrix<float> sums_;
  Matrix<float> squares_;
  // Constant, and scratch.
  std::vector<float> ones_;
  std::vector<float> ratios_;
};

}  // namespace gaussline
