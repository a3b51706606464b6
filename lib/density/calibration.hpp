// Turns a frame's surprise into a p-value, by Gaussianizing the surprises of ordinary frames.
//
// The map is fitted to sqrt(surprise - least surprise). Under any Gaussian copula that is close to a chi
// variable, whose tail is Gaussian, so the map's straight tail carries p-values on past the frames seen.
// There they fall no faster than a chi variable's, by a factor of e for each nat.
#pragma once

#include <cstddef>
#include <span>

#include "density/cell_map.hpp"
#include "state/archive.hpp"

namespace gaussline::joint {

/// A surprise past which a frame is a glitch: it is far beyond where the tail of the lower 99% leads.
float glitch_surprise(std::span<const float> surprises);

class Calibration {
 public:
  [[nodiscard]] bool ready() const noexcept { return !is_absent(map_); }
  void reset() noexcept { set_absent(map_); }

  /// `surprises` is a matrix's row, and is overwritten. NaN is skipped. False, with nothing done, for too
  /// few.
  bool fit(std::span<float> surprises) noexcept;

  /// The p-values' probits, large when p is small, for a run. NaN, or having no map, gives the lowest.
  void deviates(const float* surprises, std::size_t count, float* deviates) const noexcept;

  void serialize(Archive& archive) { archive(least_, map_); }

 private:
  float least_ = 0;
  CellMap map_;
};

}  // namespace gaussline::joint
