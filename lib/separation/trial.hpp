// Judges a matrix on the newest hops by the cost that the tracker descends,
//
//   sum H(y_i) - log |det B|,
//
// where each entropy is that of the output's prediction error, hop by hop. A slice is one hop.
#pragma once

#include <cstddef>
#include <vector>

#include "base/archive.hpp"
#include "kernels/kernels.hpp"
#include "separation/rotation_search.hpp"

namespace gaussline {

class Trial {
 public:
  Trial(std::size_t outputs, std::size_t channels, bool sound);

  /// Takes a copy of the matrix. The determinant is measured against the search's covariance.
  void start(const Matrix<float>& filters, RotationSearch& search) noexcept;
  /// `outputs` is scratch for a hop.
  void add(Rows<const float> x, Matrix<float>& outputs) noexcept;

  /// In nats a frame. Only the difference between two trials on the same hops has meaning.
  [[nodiscard]] double cost() const noexcept;
  /// An output's power over the searched stretch.
  [[nodiscard]] double power(std::size_t output) const noexcept { return powers_[output]; }

  /// Each output's histogram on `unit_grid()`.
  [[nodiscard]] const std::vector<BinValues>& counts() const noexcept { return counts_; }

  void serialize(Archive& archive) { archive(filters_, powers_, counts_, fixed_cost_, level_sum_, hops_); }

 private:
  bool sound_;
  Matrix<float> filters_;
  std::vector<double> powers_;
  std::vector<BinValues> counts_;
  double fixed_cost_ = 0;
  double level_sum_ = 0;
  double hops_ = 0;
  // Scratch.
  Matrix<float> work_;
};

}  // namespace gaussline
