// The known shape of a source, for separation by maximum likelihood. Its offset and scale do not matter.
#pragma once

#include <array>
#include <span>

#include "gaussline/marginal.hpp"

namespace gaussline {

/// A plain value. Both makers throw std::invalid_argument.
struct SourceDistribution {
  /// At least 64 finite values that vary. Others are left out.
  [[nodiscard]] static SourceDistribution from_sample(std::span<const float> sample);
  /// The density, in any scale, at two or more rising values. It is linear between them and 0 outside.
  [[nodiscard]] static SourceDistribution from_density(std::span<const float> values,
                                                       std::span<const float> densities);

  /// A histogram of the source at zero mean and unit variance.
  std::array<float, detail::kBins> counts{};
};

}  // namespace gaussline
