// The mean and covariance of a run of frames. The sums are in double precision and about the first frame,
// so that any units, a large offset and a covariance of condition 1e8 all keep their accuracy.
#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "ica/complex_form.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Moments {
 public:
  /// If `complex`, the covariance is the Hermitian one of I and Q pairs.
  explicit Moments(std::size_t channels, bool complex = false);

  void clear() noexcept;

  /// `work` has a row a channel, and at least `frames` columns.
  void add(Rows<const float> x, std::size_t frames, Matrix<double>& work) noexcept;
  void add(const Moments& other) noexcept;

  [[nodiscard]] double frames() const noexcept { return frames_; }
  [[nodiscard]] double mean(std::size_t channel) const noexcept {
    return origin_[channel] + (frames_ > 0 ? sums_[channel] / frames_ : 0);
  }
  [[nodiscard]] bool complex() const noexcept { return complex_; }
  [[nodiscard]] double covariance(std::size_t i, std::size_t j) const noexcept {
    const auto real = [this](std::size_t a, std::size_t b) { return real_covariance(a, b); };
    return complex_ ? complex_part(real, i, j) : real(i, j);
  }
  /// Of the channels as they are, paired or not.
  [[nodiscard]] double real_covariance(std::size_t i, std::size_t j) const noexcept {
    const double product = i >= j ? products_[i][j] : products_[j][i];
    return (product - sums_[i] * sums_[j] / frames_) / frames_;
  }

  void serialize(Archive& archive) { archive(frames_, origin_, sums_, products_); }

 private:
  bool complex_;
  double frames_ = 0;
  std::vector<double> origin_;
  std::vector<double> sums_;
  /// Only the lower triangle is read.
  Matrix<double> products_;
};

}  // namespace gaussline
