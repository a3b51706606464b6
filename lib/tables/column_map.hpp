// Gaussianizes one column of a table that is all at hand.
//
// One Gaussianizer's 128 bins cannot resolve a sharp edge or far-apart clusters as finely as a large table
// does. So its output goes through another, until the result is as near to N(0, 1) as the rows can tell.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/marginal.hpp"
#include "state/archive.hpp"

namespace gaussline::tables {

inline constexpr std::size_t kMappedRows = 256;

class ColumnMap {
 public:
  /// When saved.
  static constexpr std::size_t kLeastBytes = 7 * sizeof(double);

  /// Until it has learned, it maps all to 0.
  ColumnMap() = default;

  /// Adds values, which rise and are finite, to those that it has seen, and fits the map again.
  void learn(std::span<const double> sorted);

  /// Up to kMappedRows. NaN stays NaN. `out` may be `in`.
  template <class Sample>
  void forward(FrameView<const Sample> in, FrameView<Sample> out, std::size_t column) const noexcept;
  /// Within the range seen: past it the stacked tails are so flat that their inverse would overflow.
  [[nodiscard]] double inverse(double y) const noexcept;

  void serialize(Archive& archive);

 private:
  void summarise(std::span<const double> sorted);
  void fit();

  /// Values at evenly spaced ranks among all those seen.
  std::vector<double> quantiles_;
  std::size_t seen_ = 0;
  double least_ = 0;
  double most_ = 0;
  /// These bring the column within a float's reach.
  double offset_ = 0;
  double scale_ = 1;
  std::vector<Marginal> layers_;
};

}  // namespace gaussline::tables
