// One channel's distribution, held as its Gaussianizing map y(x): a rising quadratic spline on a warped
// axis. All else follows from y, so the functions agree with one another:
//
//   cdf = Phi(y)    log_density = log phi(y) + log y'    score = -f'/f = y y' - y''/y'
//
// Cost: O(1) a call; `inverse` and `quantile` search 128 pieces by halves.
#pragma once

#include <array>
#include <cstddef>

namespace gaussline {

namespace detail {

inline constexpr std::size_t kBins = 128;

/// position = offset + gain * warp((x - centre) * inverse_scale), where warp is asinh or the identity.
/// Bin b covers positions b to b + 1, and the first and last bins also take all that lies beyond them.
struct Grid {
  float centre = 0;
  float inverse_scale = 1;
  float gain = 1;
  float offset = kBins / 2.0F;
  bool warped = true;
};

/// value + t * (slope + t * curve), at t past the bin's left edge.
struct alignas(16) Piece {
  float value = 0;
  float slope = 0;
  float curve = 0;
};

/// A piece for each bin, straight in the first and last, then one of zeros for missing samples.
using Spline = std::array<Piece, kBins + 1>;

}  // namespace detail

/// A plain value: copying it does not allocate.
struct Marginal {
  [[nodiscard]] double forward(double x) const noexcept;
  [[nodiscard]] double inverse(double y) const noexcept;
  [[nodiscard]] double pdf(double x) const noexcept;
  [[nodiscard]] double log_density(double x) const noexcept;
  [[nodiscard]] double cdf(double x) const noexcept;
  [[nodiscard]] double quantile(double probability) const noexcept;
  [[nodiscard]] double score(double x) const noexcept;

  /// False until the channel has been seen to vary. Until then it is a point mass: `forward` gives 0,
  /// `inverse` gives the channel's value, and the density is 0.
  [[nodiscard]] bool ready() const noexcept { return spline.front().slope > 0; }

  detail::Grid grid;
  detail::Spline spline{};
  /// The grid is laid over x less this.
  double offset = 0;
};

}  // namespace gaussline
