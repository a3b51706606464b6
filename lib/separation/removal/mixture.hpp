// All that it takes to apply a linear separation, or to tell how well a frame fits it.
#pragma once

#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "state/archive.hpp"

namespace gaussline {

struct Mixture {
  Mixture(std::size_t outputs, std::size_t channels)
      : filters(outputs, channels), patterns(outputs, channels), powers(outputs), mean(channels) {}

  void serialize(Archive& archive) { archive(filters, patterns, powers, mean); }

  /// B and A', a row an output.
  Matrix<float> filters;
  Matrix<double> patterns;
  /// The outputs' variances: 0 for a spare one.
  std::vector<double> powers;
  std::vector<double> mean;
};

}  // namespace gaussline
