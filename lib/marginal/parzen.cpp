#include "marginal/parzen.hpp"

#include <algorithm>
#include <cmath>

#include "gaussline/stage.hpp"

namespace gaussline {

double warped_at(const Grid& grid, double position) noexcept { return (position - grid.offset) / grid.gain; }

double value_at(const Grid& grid, double position) noexcept {
  const double u = warped_at(grid, position);
  return grid.centre + (grid.warped ? std::sinh(u) : u) / grid.inverse_scale;
}

double warp(const Grid& grid, double x) noexcept {
  const double z = (x - grid.centre) * grid.inverse_scale;
  return grid.warped ? std::asinh(z) : z;
}

float total_of(const BinValues& counts) noexcept {
  static constexpr BinValues kOnes = [] {
    BinValues ones{};
    ones.fill(1);
    return ones;
  }();
  return sum_over(counts, kOnes);
}

std::size_t drain(Tally& tally, BinValues& counts) noexcept {
  const std::int32_t missing = missing_in(tally);
  for (std::size_t b = 0; b < kBins; ++b) counts[b] = static_cast<float>(tally[0][b] + tally[1][b]);
  tally = {};
  return static_cast<std::size_t>(missing);
}

void parzen_density(const BinValues& counts, float size, BinValues& density,
                    BinValues& sensitivity) noexcept {
  const std::size_t radius = std::min(static_cast<std::size_t>(3.5F * size) + 1, kMaxKernelRadius);
  kernels().smooth(counts, size, radius, kDensityFloor, 0, density, sensitivity);
}

void fit_spline(BinValues levels, float tail_slope, Spline& spline) noexcept {
  constexpr std::size_t kLast = kBins - 1;
  levels[0] = levels[1] - tail_slope;
  levels[kLast] = levels[kLast - 1] + tail_slope;
  spline[0] = {levels[0] - tail_slope / 2, tail_slope, 0};
  for (std::size_t b = 1; b < kLast; ++b) {
    const float slope = levels[b] - levels[b - 1];
    spline[b] = {levels[b] - slope / 2, slope, (levels[b + 1] - levels[b] - slope) / 2};
  }
  spline[kLast] = {levels[kLast] - tail_slope / 2, tail_slope, 0};
}

void detail::serialize(Archive& archive, Grid& grid) {
  archive(grid.centre, grid.inverse_scale, grid.gain, grid.offset, grid.warped);
}

void detail::serialize(Archive& archive, Piece& piece) { archive(piece.value, piece.slope, piece.curve); }

void serialize(Archive& archive, Marginal& marginal) { archive(marginal.grid, marginal.spline); }

void serialize_tally(Archive& archive, Tally& tally) {
  for (std::size_t b = 0; b <= kBins; ++b) {
    std::int32_t count = tally[0][b] + tally[1][b];
    archive.within(count, 0, kMaxWindowFrames);
    if (archive.loading()) {
      tally[0][b] = count;
      tally[1][b] = 0;
    }
  }
}

}  // namespace gaussline
