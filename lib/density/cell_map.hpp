// Making, adjusting and inverting the piecewise-linear maps that `kernels().map_cells` reads.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/cells.hpp"
#include "state/archive.hpp"

namespace gaussline {

void serialize(Archive& archive, CellMap& map);

namespace joint {

/// Something for each cell's left edge.
using Edges = std::array<float, kGapCell + kPadding>;

/// z at the edges, and its asinh.
const Edges& edge_places() noexcept;
const Edges& warped_edge_places() noexcept;
/// The cell that holds z.
std::int32_t cell_at(double z) noexcept;

/// For a channel of which nothing is known.
void set_absent(CellMap& map) noexcept;
inline bool is_absent(const CellMap& map) noexcept { return std::isnan(map.cells[map.lowest].log_slope); }
/// y = (x - mean) / deviation
void set_straight(CellMap& map, double mean, double deviation) noexcept;
/// For a channel that has never moved. Its value counts as certain, and any other as 12 deviations out.
void set_point_mass(CellMap& map, float value) noexcept;
/// Joins `heights` at the edges between the map's lowest and highest cells, which get these slopes in z.
void set_cells(CellMap& map, const Edges& heights, float low_slope, float high_slope) noexcept;

/// Makes y rise by no more than this for each unit of x, beyond the last edge.
void limit_upper_tail(CellMap& map, float steepest) noexcept;
/// y <- (y - mean) / deviation
void standardise(CellMap& map, double mean, double deviation) noexcept;
double invert(const CellMap& map, double y) noexcept;

}  // namespace joint
}  // namespace gaussline
