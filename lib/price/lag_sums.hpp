// The lag statistics of one signal with another, or with itself: see LagStatistics.
#pragma once

#include <cstddef>
#include <vector>

#include "price/delay_line.hpp"
#include "price/statistics.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Shared by a stage's links. It holds nothing between calls.
struct LagScratch {
  explicit LagScratch(const PriceConfig& config);

  std::vector<PairCells> cells;
  /// Rows of a run of frames with its history: the probes, or two rows of 1 for present and 0 for missing.
  Matrix<float> rows;
  Matrix<float> dots;
};

class LagSums {
 public:
  /// `now` and `past` index the stage's delay lines.
  LagSums(const PriceConfig& config, std::size_t now, std::size_t past);

  void reset() noexcept;
  /// A hop is taken in by this many slices of similar cost.
  [[nodiscard]] std::size_t slices() const noexcept;
  /// Multiplies the slice's sums by `keep`, adds the hop's and copies them to `published`.
  void add(std::size_t slice, const std::vector<DelayLine>& lines, double keep, LagScratch& scratch,
           LagStatistics& published) noexcept;
  /// All of them. It allocates unless `published` has had a report before.
  void report(LagStatistics& published) const;

  void serialize(Archive& archive);

 private:
  void count_pairs(const DelayLine& now, const DelayLine& past, LagScratch& scratch) noexcept;
  void add_products(std::size_t first_lag, const DelayLine& now, const DelayLine& past) noexcept;
  void add_probes(const DelayLine& line, LagScratch& scratch) noexcept;
  void add_planes(std::size_t first_lag, const DelayLine& now, const DelayLine& past, double keep,
                  PairCells& cells, LagStatistics& published) noexcept;

  std::size_t lags_;
  std::size_t parts_;
  std::size_t now_;
  std::size_t past_;
  /// Its table stays empty: a long stream's sums need doubles.
  LagStatistics sums_;
  std::vector<double> table_;
};

}  // namespace gaussline
