// Predictions for devices with memory, which are run on weighted tap vectors: real ones from the reservoir,
// or the theorem's, which are Sobol points along the eigenvectors of rho's Toeplitz matrix, mapped through
// h^-1.
#pragma once

#include <cstddef>
#include <vector>

#include "price/law.hpp"

namespace gaussline {

OutputLevels levels_with_memory(const Law& law, const Device& device);
Prediction predict_with_memory(const Law& law, const Device& device);

/// Pairs of taps whose correlations move together.
using TapPairs = std::vector<std::array<std::size_t, 2>>;

/// Eq. 19, by central differences on the theorem's points along the derivative of the matrix's root.
std::vector<TapSensitivity> sensitivities_with_memory(const Law& law, const Device& device,
                                                      const std::vector<TapPairs>& directions);

}  // namespace gaussline
