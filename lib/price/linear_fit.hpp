// Splits a device's output into its mean, its best linear function of the input's taps, and distortion.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "gaussline/signal_model.hpp"

namespace gaussline {

/// The linear part has `gain` on an input of this variance.
OutputLevels levels_from(double mean, std::complex<double> gain, bool iq, double input_variance,
                         double distortion_power) noexcept;

struct LinearPart {
  /// What is left of `output`, given its taps, oldest first.
  [[nodiscard]] double distortion(const double* taps, double output) const noexcept;

  std::vector<double> weights{};
  std::vector<double> tap_means{};
  double output_mean = 0;
  /// Its rms gain, with the sign of its largest weight.
  double gain = 0;
  double input_variance = 0;
};

/// Weighted least squares. O(taps^2) a sample.
class LinearFit {
 public:
  explicit LinearFit(std::size_t taps);

  void add(const double* taps, double output, double weight);
  /// It needs a sample.
  [[nodiscard]] LinearPart solve();

 private:
  void take_in_batch() noexcept;

  std::size_t taps_;
  /// A column a sample: the taps, the output and 1, less the first sample's and times the weight's root.
  Matrix<double> batch_;
  std::size_t batched_ = 0;
  std::vector<double> origins_;
  Matrix<double> moments_;
};

}  // namespace gaussline
