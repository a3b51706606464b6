// Follows the maximum-likelihood kernel size h, in bins, with one Newton step in log h a hop.
//
// With r = d log f / d log h at each sample, the step is mean r / mean r^2. The robust estimator takes r on
// the newest hop, which the estimate has not seen: leaving out one sample at a time, as eq. 10 does, would
// collapse h on oversampled signals, whose neighbours are near copies.
#pragma once

#include "gaussline/gaussianizer.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

class KernelSize {
 public:
  explicit KernelSize(Estimator estimator) noexcept : leave_one_out_(estimator == Estimator::kPaper) {}

  [[nodiscard]] float bins() const noexcept { return bins_; }

  /// Brings the size within its limits. The data come in steps of `quantum` bins, or 0.
  void set(float bins, float quantum = 0) noexcept;

  /// The Parzen estimate of the window. It also prepares the next `step`.
  void smooth(const BinValues& window, BinValues& density) noexcept;

  /// Both are on the grid of the last `smooth`: the counts that it saw, and those that have come since.
  void step(const BinValues& window, const BinValues& newest) noexcept;

  void serialize(Archive& kept, Archive* scratch);

 private:
  bool leave_one_out_;
  float bins_ = 3;
  float information_ = 0;
  BinValues sensitivity_{};
};

}  // namespace gaussline
