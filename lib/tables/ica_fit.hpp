// Independent components of a table, whatever the order of its rows: y = B (x - mean), with y exactly white.
//
// It keeps the moments of all the rows and an even random sample of them, so that more can be added later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gaussline/frames.hpp"
#include "ica/batch_fit.hpp"
#include "state/state.hpp"

namespace gaussline::tables {

class IcaFit {
 public:
  explicit IcaFit(std::size_t columns = 1, std::size_t components = 1, std::uint64_t seed = 0);

  /// Adds these rows and fits again. The components start in order of power, and then keep their places.
  /// If it throws, the fit is spoiled.
  template <class Sample>
  void learn(FrameView<const Sample> rows);

  [[nodiscard]] std::size_t columns() const noexcept { return offsets_.size(); }
  [[nodiscard]] std::size_t components() const noexcept { return filters_.rows(); }
  /// How many components the rows hold. The rest are zeros.
  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  [[nodiscard]] batch::Convergence convergence() const noexcept { return convergence_; }
  /// B and A', each components x columns.
  [[nodiscard]] std::vector<double> filters() const;
  [[nodiscard]] std::vector<double> patterns() const;
  [[nodiscard]] std::vector<double> mean() const;

  void serialize(State& state);

 private:
  template <class Sample>
  void choose_units(FrameView<const Sample> rows);
  template <class Sample>
  void take(FrameView<const Sample> rows);
  template <class Sample>
  void read_block(FrameView<const Sample> rows, std::size_t first, Matrix<float>& block) const;
  [[nodiscard]] WhiteAxes strongest(const WhiteAxes& axes) const;
  void sort_by_power();

  std::uint64_t seed_;
  /// All else is in units of (x - offset) * scale, which floats can hold.
  std::vector<double> offsets_;
  std::vector<double> scales_;
  std::size_t seen_ = 0;
  Moments moments_;
  /// Row after row.
  std::vector<float> sample_;
  std::size_t rank_ = 0;
  Matrix<double> filters_;
  Matrix<double> patterns_;
  batch::Convergence convergence_;
};

}  // namespace gaussline::tables
