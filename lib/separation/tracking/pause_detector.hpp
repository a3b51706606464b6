// Tells when an output's source has paused, leaving only the sensors' noise: the output is far below its
// usual power, steady, and Gaussian. Noise says nothing about where the source is, so learning from it would
// only undo what is known.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "state/archive.hpp"

namespace gaussline {

class PauseDetector {
 public:
  /// Takes a hop's mean square and mean fourth power.
  void observe(float power, float fourth, float usual_power) noexcept {
    quiet_hops_ = power < kQuietShare * usual_power ? std::min(quiet_hops_ + 1, 4 * kProofHops) : 0;
    const bool steady = quiet_hops_ > 1 && power <= 2 * power_ && power_ <= 2 * power;
    steady_hops_ = steady ? std::min(steady_hops_ + 1, 2 * kProofHops) : 1;
    power_ += (power - power_) / steady_hops_;
    fourth_ += (fourth - fourth_) / steady_hops_;
  }

  [[nodiscard]] bool paused() const noexcept {
    return steady_hops_ >= kProofHops && std::abs(fourth_ - 3 * power_ * power_) <= 0.7F * power_ * power_;
  }
  /// Paused, or so lately gone quiet that it is too soon to tell.
  [[nodiscard]] bool may_have_paused() const noexcept {
    return paused() || (quiet_hops_ > 0 && quiet_hops_ < 4 * kProofHops);
  }

  void serialize(Archive& archive) { archive(quiet_hops_, steady_hops_, power_, fourth_); }

 private:
  static constexpr float kQuietShare = 0.01F;
  static constexpr float kProofHops = 6;

  float quiet_hops_ = 0;
  float steady_hops_ = 0;
  float power_ = 0;
  float fourth_ = 0;
};

}  // namespace gaussline
