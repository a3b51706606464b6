// Scores a frame on the channels that it has. With P the precision matrix and m the missing channels,
//
//   N(y_rest) = N(y_rest, y_m = -P_mm^-1 P_m,rest y_rest) (2 pi)^(m / 2) / sqrt(det P_mm),
//
// so a frame needs only its gaps imputed by their conditional mean, and a constant. Cost: O(channels x m) a
// frame, and O(m^3) when the gaps change.
#pragma once

#include <cstddef>
#include <vector>

#include "density/layer.hpp"

namespace gaussline::joint {

/// Scratch: it holds nothing that outlasts one run.
class GapFiller {
 public:
  struct Gaps {
    std::size_t missing = 0;
    /// To add to the log-density of the filled frame.
    float correction = 0;
  };

  explicit GapFiller(std::size_t channels);

  /// A gap is a NaN in `log_slopes`. It becomes the usual value there, and the conditional mean in `y`.
  void fill(const Layer& layer, Matrix<float>& y, Matrix<float>& log_slopes, std::size_t count) noexcept;
  [[nodiscard]] const Gaps& of_frame(std::size_t t) const noexcept { return gaps_[t]; }

 private:
  void factor(const Layer& layer) noexcept;

  std::vector<Gaps> gaps_;
  std::vector<std::size_t> missing_;
  std::vector<std::size_t> factored_;
  Matrix<double> factor_;
  float correction_ = 0;
  std::vector<double> pull_;
};

}  // namespace gaussline::joint
