// The matrix B that takes the channels to the outputs, and A that takes them back. A spare output has a row
// of zeros in B and a column of zeros in A.
#pragma once

#include <cstddef>
#include <span>

#include "base/matrix.hpp"
#include "ica/complex_form.hpp"
#include "state/archive.hpp"

namespace gaussline {

inline bool uses_channel(const Matrix<float>& filters, std::size_t channel) noexcept {
  for (std::size_t i = 0; i < filters.rows(); ++i) {
    if (filters[i][channel] != 0) return true;
  }
  return false;
}

class Unmixing {
 public:
  Unmixing(std::size_t outputs, std::size_t channels);

  /// Each output is its own channel.
  void reset() noexcept;
  /// `patterns` is A', a row an output.
  void set(const Matrix<float>& filters, const Matrix<double>& patterns) noexcept;

  /// Makes A the regression of the channels on the outputs, given B C. With fewer outputs than channels,
  /// B alone does not fix A.
  void fit_patterns(const Matrix<double>& filters_times_covariance) noexcept;

  /// B <- (I - step) B, once the step has been shortened to what is safe for outputs of these powers.
  void move(Matrix<float>& step, std::span<const float> powers) noexcept;
  /// B <- T B, for an orthogonal T.
  void rearrange(const Matrix<double>& moves) noexcept;
  /// Gives outputs of these powers unit power.
  void standardise(std::span<const float> powers) noexcept;
  /// Takes out what rounding has added to a complex B.
  void keep_complex() noexcept { make_complex(filters_); }
  /// Brings A up to date if B may have moved by more than `tolerance`. False if A is no longer finite.
  bool update_patterns(float tolerance) noexcept;
  /// Brings A to full precision.
  void refine_patterns() noexcept;

  [[nodiscard]] const Matrix<float>& filters() const noexcept { return filters_; }
  [[nodiscard]] const Matrix<double>& patterns() const noexcept { return patterns_; }
  /// How large a unit of the output is across the channels.
  [[nodiscard]] double pattern_length(std::size_t output) const noexcept;
  [[nodiscard]] bool spare(std::size_t output) const noexcept;

  void serialize(Archive& kept, Archive* scratch);

 private:
  /// Also clears the motion.
  void set_staleness(float staleness) noexcept;

  Matrix<float> filters_;
  Matrix<double> patterns_;
  /// The sum of the steps since A was last updated, and its norm.
  Matrix<float> motion_;
  float motion_size_ = 0;
  /// The norm of B A - I, but for that motion.
  float staleness_ = 0;
  // Scratch.
  Matrix<float> change_;
  Matrix<double> wide_;
  Matrix<double> overlap_;
};

}  // namespace gaussline
