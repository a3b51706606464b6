// Projects a white output's score function onto the two smooth contrasts of `kernels().contrast`. A contrast
// g weighs E y g - E g', over its variance apart from 1 and y.
#pragma once

namespace gaussline {

struct ContrastFit {
  /// From the means of ContrastSums' four.
  ContrastFit(double odd, double even, double even_squared, double even_times_odd) noexcept
      : odd_slope(2 * even_squared - even), even_slope(-even_times_odd / 2) {
    // The rest follow from y even = odd and y odd = 4 (1 - even).
    const double odd_times_y = 4 * (1 - even);
    const double odd_variance = 4 * (even - even_squared) - odd * odd - odd_times_y * odd_times_y;
    const double even_variance = even_squared - even * even - odd * odd;
    odd_weight = (odd_times_y - odd_slope) / (odd_variance + 1e-3);
    even_weight = (odd - even_slope) / (even_variance + 1e-3);
    clarity = odd_weight * (odd_times_y - odd_slope) + even_weight * (odd - even_slope);
  }

  /// E g'
  double odd_slope;
  double even_slope;
  double odd_weight = 0;
  double even_weight = 0;
  /// The projection's variance, which is 0 for a Gaussian.
  double clarity = 0;
};

}  // namespace gaussline
