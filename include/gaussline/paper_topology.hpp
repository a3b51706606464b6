// The linear topology of Erdogmus, Rao and Principe 2004 as written, offline and for study. With x the
// whitened mixture, z = W g(x) its Gaussianized and whitened form, and h the sources' inverse Gaussianizers,
//
//   minimise E |x - R2 h(R1 z)|^2 over orthogonal R1 and R2.
//
// In nonlinear-PCA form that is E |y - f(y)|^2, with y = R2' x and f(y) = h(R1 W g(R2 y)).
//
// Its minimum is not the separating rotation: see docs/papers.md. To separate, use Separator.
//
// Cost: O(frames channels^4) a sweep, for some tens of sweeps.
#pragma once

#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline {

/// The signals are planar, with the mixture's shape.
struct PaperTopologyFit {
  /// y = R2' x.
  std::vector<float> rotated;
  /// f(y) = h(R1 z).
  std::vector<float> projected;
  /// E |y - f(y)|^2.
  double cost = 0;
};

/// `examples` holds a sample of each source. Both have from 2 to 8 channels, and from 1024 to 2^20 frames.
/// Throws std::invalid_argument.
[[nodiscard]] PaperTopologyFit fit_paper_topology(InputView mixture, InputView examples);

}  // namespace gaussline
