// How closely the outputs' loudness moves together. A source that reaches the channels through long echoes,
// or one source too many, leaves no coherence to see, but every output swells when it does.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "base/matrix.hpp"
#include "state/archive.hpp"

namespace gaussline {

class EnvelopeMonitor {
 public:
  explicit EnvelopeMonitor(std::size_t outputs)
      : powers_(outputs), trends_(outputs), swells_(outputs), products_(outputs, outputs) {}

  void reset() noexcept {
    std::ranges::fill(powers_, 0.0F);
    products_.clear();
    hops_ = 0;
    looks_ = 0;
  }

  void add(std::size_t output, float hop_power) noexcept { powers_[output] += hop_power; }

  /// Call once every output's power has been added.
  void end_hop() noexcept {
    if (++hops_ < kHopsPerLook) return;
    hops_ = 0;
    for (std::size_t i = 0; i < powers_.size(); ++i) {
      // Against a short trend, so that a long pause which all the sources share counts only at its ends.
      const float level = std::log(powers_[i] + 1e-30F);
      swells_[i] = looks_ > 0 ? std::clamp(level - trends_[i], -kLargestSwell, kLargestSwell) : 0;
      trends_[i] = level - kTrendKept * swells_[i];
      powers_[i] = 0;
    }
    looks_ = std::min(looks_ + 1, kMostLooks);
    const float share = 1 / looks_;
    products_.fill([&](std::size_t i, std::size_t j) {
      return products_[i][j] + share * (swells_[i] * swells_[j] - products_[i][j]);
    });
  }

  /// From 0 to 1: the squared correlation of two outputs' swells, beyond what chance and a shared beat give.
  [[nodiscard]] double dependence(std::size_t i, std::size_t j) const noexcept {
    if (!(products_[i][j] > 0)) return 0;
    const double squared = static_cast<double>(products_[i][j]) * products_[i][j] /
                           (products_[i][i] + kSteady) / (products_[j][j] + kSteady);
    return std::clamp((squared - 6 / looks_ - kInnocent) / (1 - kInnocent), 0.0, 1.0);
  }

  void serialize(Archive& archive) { archive(powers_, trends_, products_, hops_, looks_); }

 private:
  static constexpr std::size_t kHopsPerLook = 8;
  static constexpr float kMostLooks = 2048;
  static constexpr float kTrendKept = 0.75F;
  static constexpr float kLargestSwell = 3;
  /// A variance of swells, in squared nats, below which an output counts as steady.
  static constexpr double kSteady = 0.1;
  static constexpr double kInnocent = 0.45;

  std::vector<float> powers_;
  std::vector<float> trends_;
  std::vector<float> swells_;
  Matrix<float> products_;
  std::size_t hops_ = 0;
  float looks_ = 0;
};

}  // namespace gaussline
