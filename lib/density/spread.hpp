// One channel's running mean and variance, by Welford's method. Samples that are not finite are skipped.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/archive.hpp"

namespace gaussline::joint {

struct Spread {
  void add(float sample) noexcept {
    if (std::isfinite(sample)) add({1, sample, 0});
  }

  void add(const Spread& other) noexcept {
    if (other.count == 0) return;
    const double step = other.mean - mean;
    const double share = other.count / (count + other.count);
    squares += other.squares + step * step * count * share;
    mean += step * share;
    count += other.count;
  }

  [[nodiscard]] double deviation() const noexcept { return std::sqrt(squares / std::max(count, 1.0)); }
  void serialize(Archive& archive) { archive(count, mean, squares); }

  double count = 0;
  double mean = 0;
  double squares = 0;
};

}  // namespace gaussline::joint
