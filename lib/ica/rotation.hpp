// Turns white rows, all at hand, until their columns are as independent as can be:
//
//   R <- orthonormalise(diag E psi'(y) - E[psi(y) y']) R,   y = R z
//
// Near the answer that is Newton's step on the outputs' mutual information. The scores psi are the
// separator's: smooth contrasts find the basin, and Parzen scores finish.
//
// RotationSearch only proposes, from whole hops in a few turns; this runs to the rows' own standard error.
//
// A Parzen score counts 1 / (1 + E psi'). That gives the white matrix nearest to the unconstrained optimum,
// so two sources share their chance correlation equally, where the plain weights would load it on the less
// clear.
#pragma once

#include <cstddef>
#include <functional>

#include "base/matrix.hpp"

namespace gaussline::batch {

inline constexpr std::size_t kBlockRows = 256;

/// Gives the rows from `first` on, a column each, padded with zeros to kBlockRows.
using WhiteBlocks = std::function<Rows<const float>(std::size_t first)>;

/// Makes a square matrix the nearest orthogonal one. False, with no change, if it is singular.
bool orthonormalise(Matrix<double>& matrix);

struct Convergence {
  std::size_t turns = 0;
  /// False if the search for the basin ran out of turns.
  bool converged = true;
};

/// `sample` holds `rows` random rows as its columns, padded with zeros to whole blocks.
Convergence fit_rotation(Matrix<double>& rotation, const Matrix<float>& sample, std::size_t rows);

/// Takes a rotation that fits the sample on to the one that fits all the `rows` of `table`. Returns the
/// turns.
std::size_t refine_rotation(Matrix<double>& rotation, const Matrix<float>& sample, const WhiteBlocks& table,
                            std::size_t rows);

}  // namespace gaussline::batch
