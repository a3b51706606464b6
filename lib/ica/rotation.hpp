// Turns white rows, all at hand, until their columns are as independent as can be:
//
//   R <- orthonormalise(diag E psi'(y) - E[psi(y) y']) R,   y = R z
//
// Near the answer that is Newton's step on the outputs' mutual information. The scores psi are the
// separator's: smooth contrasts find the basin, and Parzen scores finish. The separator itself will not do
// for a table: it searches a bounded stretch, passes over rare large rows, and does not keep its outputs
// exactly white.
//
// A Parzen score counts 1 / (1 + E psi'). That gives the white matrix nearest to the unconstrained optimum,
// so two sources share their chance correlation equally, where the plain weights would load it on the less
// clear.
#pragma once

#include <cstddef>
#include <functional>

#include "base/matrix.hpp"

namespace gaussline::tables {

inline constexpr std::size_t kTableBlockRows = 256;

/// Gives the rows from `first` on, a column each, padded with zeros to kTableBlockRows.
using WhiteBlocks = std::function<Rows<const float>(std::size_t first)>;

/// Makes a square matrix the nearest orthogonal one. False, with no change, if it is singular.
bool orthonormalise(Matrix<double>& matrix);

/// `sample` holds `rows` random rows as its columns, padded with zeros to whole blocks.
void fit_rotation(Matrix<double>& rotation, const Matrix<float>& sample, std::size_t rows);

/// Takes a rotation that fits the sample on to the one that fits all the `rows` of `table`.
void refine_rotation(Matrix<double>& rotation, const Matrix<float>& sample, const WhiteBlocks& table,
                     std::size_t rows);

}  // namespace gaussline::tables
