// Judges a matrix on the newest hops by the cost that the tracker descends,
//
//   sum H(y_i) - log |det B|,
//
// where each entropy is that of the output's prediction error, hop by hop. A flat output is judged by its
// own shape and its overall prediction gain. A slice is one hop.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/kernels.hpp"
#include "separation/search/rotation_search.hpp"
#include "separation/tracking/flatness.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Trial {
 public:
  enum class Measure {
    /// The outputs' own shapes, with no prediction and no levels.
    kPlain,
    /// Their prediction errors, at each hop's level.
    kPredicted,
    /// The same, but a flat output keeps its own shape.
    kFitting,
  };

  Trial(std::size_t outputs, std::size_t channels, bool sound);

  /// Takes a copy of the matrix. The determinant is measured against the search's covariance.
  void start(const Matrix<float>& filters, RotationSearch& search) noexcept;
  /// `outputs` is scratch for a hop.
  void add(Rows<const float> x, Matrix<float>& outputs) noexcept;

  /// In nats a frame. Only the difference between two trials on the same hops has meaning.
  [[nodiscard]] double cost(Measure measure) const noexcept;
  /// Whether some output is flat and so slow that its prediction error holds nothing of it.
  [[nodiscard]] bool slow() const noexcept;
  /// An output's power over the searched stretch.
  [[nodiscard]] double power(std::size_t output) const noexcept { return powers_[output]; }

  /// Each output's histogram on `unit_grid()`.
  [[nodiscard]] const std::vector<BinValues>& counts() const noexcept { return counts_; }

  void serialize(Archive& archive) { archive(filters_, powers_, counts_, sounds_, fixed_cost_, hops_); }

 private:
  struct Sound {
    void serialize(Archive& archive) { archive(flatness, counts, error_sum, level_sum, slow_hops); }

    Flatness flatness;
    /// Of the output itself, at its power over the searched stretch.
    BinValues counts{};
    /// The hops' prediction errors in units of that power, and their log levels.
    double error_sum = 0;
    double level_sum = 0;
    double slow_hops = 0;
  };

  bool sound_;
  Matrix<float> filters_;
  std::vector<double> powers_;
  std::vector<BinValues> counts_;
  std::vector<Sound> sounds_;
  double fixed_cost_ = 0;
  double hops_ = 0;
  // Scratch.
  Matrix<float> work_;
};

}  // namespace gaussline
