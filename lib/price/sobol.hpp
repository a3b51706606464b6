// Evenly spread standard normal points, for means over many taps.
#pragma once

#include <cstddef>

#include "base/matrix.hpp"

namespace gaussline {

inline constexpr std::size_t kSobolPoints = 4096;

/// Owen-scrambled Sobol points, a row each and always the same. The first columns are the most even.
Matrix<double> sobol_normals(std::size_t dimensions);

}  // namespace gaussline
