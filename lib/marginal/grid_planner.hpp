// Chooses where a window's 128 bins lie, and says when they no longer fit. All its tests are relative.
#pragma once

#include <optional>
#include <span>

#include "kernels/kernels.hpp"

namespace gaussline {

/// A grid for these samples, which vary. Values that are not finite are skipped.
Grid plan_grid(std::span<const float> samples, const Extent& extent, bool warped) noexcept;

/// A better grid, if the present one, on which the samples have these counts, has become a poor fit.
/// A `steady` signal is held to a closer one.
std::optional<Grid> replan_grid(const Grid& grid, const BinValues& counts, std::span<const float> samples,
                                const Extent& extent, bool steady) noexcept;

}  // namespace gaussline
