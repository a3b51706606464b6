// With fewer outputs than channels, a new source or a turning mixture shows in x - A y, where the gradient
// cannot see it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/matrix.hpp"
#include "state/archive.hpp"

namespace gaussline {

class LeftoverMonitor {
 public:
  void reset() noexcept { usual_share_ = 0; }

  /// True if some channel's unexplained share of power has leapt. It looks at the hop's first frames.
  bool observe(Rows<const float> x, const Matrix<float>& y, const Matrix<double>& patterns) noexcept {
    float worst = 1e-6F;
    for (std::size_t c = 0; c < patterns.columns(); ++c) worst = std::max(worst, share(x[c], c, y, patterns));
    if (usual_share_ == 0) usual_share_ = worst;
    const bool leapt = worst > 10 * usual_share_;
    usual_share_ += (worst - usual_share_) / 16;
    return leapt;
  }

  void serialize(Archive& archive) { archive(usual_share_); }

 private:
  static constexpr std::size_t kFrames = 32;

  static float share(const float* x, std::size_t channel, const Matrix<float>& y,
                     const Matrix<double>& patterns) noexcept {
    std::array<float, kFrames> rest;
    std::copy_n(x, kFrames, rest.begin());
    for (std::size_t i = 0; i < y.rows(); ++i) {
      const auto weight = static_cast<float>(patterns[i][channel]);
      for (std::size_t t = 0; t < kFrames; ++t) rest[t] -= weight * y[i][t];
    }
    double left = 0;
    double whole = 0;
    for (std::size_t t = 0; t < kFrames; ++t) {
      left += static_cast<double>(rest[t]) * rest[t];
      whole += static_cast<double>(x[t]) * x[t];
    }
    return left > 0 ? static_cast<float>(left / (left + whole)) : 0;
  }

  float usual_share_ = 0;
};

}  // namespace gaussline
