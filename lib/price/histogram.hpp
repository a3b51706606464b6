// A forgetting histogram whose cells keep their samples' mean and variance, so that it holds the signal's
// power exactly, and a value that recurs as a point. Cells are 1.5% to 3% of their distance from an origin
// wide. Devices are averaged over it, where a Parzen kernel would blur their thresholds and the tails.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gaussline/marginal.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

struct HistogramCell {
  double weight = 0;
  double mean = 0;
  double variance = 0;

  /// Of the uniform distribution with that variance.
  [[nodiscard]] double half_width() const noexcept;
};

inline constexpr std::size_t kMaxHistogramCells = 2048;
/// What has faded to less than this much of a sample is dropped, so that even a huge spike is forgotten.
inline constexpr double kForgottenWeight = 1e-3;

/// Shared by a stage's channels. It holds nothing between calls.
struct HistogramScratch {
  HistogramScratch();

  MomentCells moments{};
  std::vector<HistogramCell> newest;
  std::vector<HistogramCell> merged;
};

class Histogram {
 public:
  Histogram() { cells_.reserve(kMaxHistogramCells); }

  void reset() noexcept;
  /// Multiplies the past by `keep`, then adds the finite samples, which span `extent`.
  void add(std::span<const float> samples, const Extent& extent, double keep,
           HistogramScratch& scratch) noexcept;

  /// In rising order of their means.
  [[nodiscard]] const std::vector<HistogramCell>& cells() const noexcept { return cells_; }
  /// All the cells as one.
  [[nodiscard]] const HistogramCell& whole() const noexcept { return whole_; }
  [[nodiscard]] Extent extent() const noexcept;
  /// The Parzen estimate of the cells.
  [[nodiscard]] Marginal marginal() const noexcept;

  void serialize(Archive& archive);

 private:
  void tally(std::span<const float> samples, const Extent& extent, HistogramScratch& scratch) const noexcept;
  bool coalesce(const std::vector<HistogramCell>& sorted, float least_distance, int dropped_bits) noexcept;
  void sum_up() noexcept;

  std::vector<HistogramCell> cells_;
  HistogramCell whole_;
  float origin_ = 0;
};

}  // namespace gaussline
