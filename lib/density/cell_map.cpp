#include "density/cell_map.hpp"

#include <algorithm>

#include "kernels/kernels.hpp"
#include "marginal/normal.hpp"

namespace gaussline {

void serialize(Archive& archive, CellMap& map) {
  archive(map.centre, map.inverse_scale);
  archive.within(map.lowest, 0, kGapCell - 1);
  archive.within(map.highest, map.lowest, kGapCell - 1);
  for (std::int32_t k = map.lowest; k <= map.highest; ++k)
    archive(map.cells[k].intercept, map.cells[k].slope, map.cells[k].log_slope);
}

namespace joint {
namespace {

constexpr float kOffPointMass = 12;
constexpr double kLargestInverseScale = 1e37;

void use_one_cell(CellMap& map, const Cell& cell) {
  map.lowest = map.highest = kCellsASide;
  map.cells[kCellsASide] = cell;
}

}  // namespace

const Edges& edge_places() noexcept {
  static constexpr Edges kPlaces = [] {
    constexpr std::int32_t kCellsAnOctave = 1 << kOctaveBits;
    Edges places{};
    for (std::int32_t k = 0; k <= kCellsASide; ++k) {
      const auto octave = static_cast<float>(1 << (k / kCellsAnOctave));
      const float z = octave * static_cast<float>(kCellsAnOctave + k % kCellsAnOctave) / kCellsAnOctave - 1;
      places[kCellsASide - k] = -z;
      places[kCellsASide + k] = z;
    }
    return places;
  }();
  return kPlaces;
}

const Edges& warped_edge_places() noexcept {
  static const Edges warped = [] {
    Edges places = edge_places();
    for (float& place : places) place = std::asinh(place);
    return places;
  }();
  return warped;
}

std::int32_t cell_at(double z) noexcept {
  const float* const edges = edge_places().data();
  return static_cast<std::int32_t>(std::upper_bound(edges + 1, edges + kGapCell, z) - edges - 1);
}

void set_absent(CellMap& map) noexcept {
  map.centre = 0;
  map.inverse_scale = 1;
  use_one_cell(map, {});
}

void set_straight(CellMap& map, double mean, double deviation) noexcept {
  map.centre = static_cast<float>(mean);
  map.inverse_scale =
      static_cast<float>(std::clamp(1 / deviation, 1 / kLargestInverseScale, kLargestInverseScale));
  use_one_cell(map, {0, 1, std::log(map.inverse_scale)});
}

void set_point_mass(CellMap& map, float value) noexcept {
  const auto certain = static_cast<float>(-normal_log_density(0));
  map.centre = value;
  map.inverse_scale = static_cast<float>(kLargestInverseScale);
  map.lowest = kCellsASide - 2;
  map.highest = kCellsASide + 1;
  map.cells[map.lowest] = {-kOffPointMass, 0, certain};
  map.cells[kCellsASide - 1] = map.cells[kCellsASide] = {0, 0, certain};
  map.cells[map.highest] = {kOffPointMass, 0, certain};
}

void set_cells(CellMap& map, const Edges& heights, float low_slope, float high_slope) noexcept {
  const Edges& z = edge_places();
  Edges slopes{};
  for (std::int32_t k = map.lowest + 1; k < map.highest; ++k)
    slopes[k] = (heights[k + 1] - heights[k]) / (z[k + 1] - z[k]);
  slopes[map.lowest] = low_slope;
  slopes[map.highest] = high_slope;
  Edges logs;
  kernels().logarithms(&slopes[map.lowest], &logs[map.lowest], map.highest - map.lowest + 1);
  const float log_scale = std::log(map.inverse_scale);
  for (std::int32_t k = map.lowest; k <= map.highest; ++k) {
    const std::int32_t edge = std::max(k, map.lowest + 1);
    map.cells[k] = {heights[edge] - slopes[k] * z[edge], slopes[k], logs[k] + log_scale};
  }
}

void limit_upper_tail(CellMap& map, float steepest) noexcept {
  Cell& tail = map.cells[map.highest];
  const float slope = steepest / map.inverse_scale;
  if (tail.slope <= slope) return;
  tail = {tail.intercept + (tail.slope - slope) * edge_places()[map.highest], slope, std::log(steepest)};
}

void standardise(CellMap& map, double mean, double deviation) noexcept {
  const auto offset = static_cast<float>(mean);
  const auto gain = static_cast<float>(1 / deviation);
  const float log_gain = std::log(gain);
  for (std::int32_t k = map.lowest; k <= map.highest; ++k) {
    Cell& cell = map.cells[k];
    cell = {(cell.intercept - offset) * gain, cell.slope * gain, cell.log_slope + log_gain};
  }
}

double invert(const CellMap& map, double y) noexcept {
  if (is_absent(map)) return std::numeric_limits<double>::quiet_NaN();
  const Cell* const first = map.cells.data();
  const auto starts_below = [&](const Cell& cell) {
    return cell.intercept + static_cast<double>(cell.slope) * edge_places()[&cell - first] <= y;
  };
  const Cell& cell =
      *(std::partition_point(first + map.lowest + 1, first + map.highest + 1, starts_below) - 1);
  return map.centre + (cell.slope > 0 ? (y - cell.intercept) / cell.slope / map.inverse_scale : 0);
}

}  // namespace joint
}  // namespace gaussline
