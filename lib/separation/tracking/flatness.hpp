// Tells a signal with a flat distribution: a tone, a square wave, symbols, or a sum of a few such.
//
// Its level is steady, so where that seems to swell, two sources are beating. Judged hop by hop, as speech
// and music are, the beats would pass for independent sources and the true ones would not.
#pragma once

#include <algorithm>

#include "state/archive.hpp"

namespace gaussline {

class Flatness {
 public:
  /// Takes a hop's mean square and mean fourth power.
  void observe(float power, float fourth) noexcept {
    hops_ = std::min(hops_ + 1, kMemoryHops);
    power_ += (power - power_) / hops_;
    fourth_ += (fourth - fourth_) / hops_;
  }

  [[nodiscard]] bool flat() const noexcept { return fourth_ < kFlatKurtosis * power_ * power_; }

  void serialize(Archive& archive) { archive(hops_, power_, fourth_); }

 private:
  /// A Gaussian has 3, a tone 1.5, and a sum of three tones 2.5.
  static constexpr float kFlatKurtosis = 2.6F;
  static constexpr float kMemoryHops = 256;

  float hops_ = 0;
  float power_ = 0;
  float fourth_ = 0;
};

}  // namespace gaussline
