// Independent components of real frames that are all at hand, whatever their order: y = B (x - mean), with y
// exactly white. It goes by the sources' shapes alone, so it cannot part Gaussian ones.
//
// All of this allocates. A turn costs about 3 rank^2 multiply-adds a frame and one eigendecomposition. A tall
// table takes about 10 turns and a wide, short one about 100; one that does not converge takes up to 472.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "base/matrix.hpp"
#include "gaussline/frames.hpp"
#include "ica/moments.hpp"
#include "ica/rotation.hpp"

namespace gaussline {

/// Outputs that are uncorrelated and of unit variance: B and A', each rank x channels.
struct WhiteAxes {
  Matrix<double> filters;
  Matrix<double> patterns;

  [[nodiscard]] std::size_t rank() const noexcept { return filters.rows(); }
  /// `weights` has orthonormal rows, one for each new output.
  [[nodiscard]] WhiteAxes turned(const Matrix<double>& weights) const;
};

struct BatchFit : WhiteAxes, batch::Convergence {};

/// Separates up to `components` of the principal axes of the channels' correlations. The search begins
/// nearest to the rows of `start` that are not zero, at any scale and in their order, or else at random.
BatchFit fit_unmixing(InputView finite_frames, std::size_t components, const Matrix<float>* start);

// Its two steps, for a caller that gathers the frames in parts.

/// Throws std::invalid_argument if the moments have overflowed.
WhiteAxes white_axes(const Moments& moments, std::size_t channels, std::size_t most);

struct BatchFrames {
  const Moments& moments;
  /// A random sample of the frames that the moments are of, or all of them.
  InputView sample;
  /// If given, the fit ends on all the frames. It puts those from `first` on in `block`, a row a channel.
  std::function<void(std::size_t first, Matrix<float>& block)> read_all{};
};

BatchFit fit_axes(const WhiteAxes& axes, const BatchFrames& frames, const Matrix<double>* start,
                  std::uint64_t seed);

}  // namespace gaussline
