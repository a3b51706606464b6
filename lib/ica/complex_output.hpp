// What the tracker knows of one complex output: whether it is circular, and its envelope's score.
//
// An output that is far from circular, such as BPSK, is turned hop by hop so that its long axis lies along I,
// and is then scored as two real ones. Only the tracker's copy is turned, so the phase that is heard stays
// steady under any carrier offset.
#pragma once

#include <cmath>
#include <numbers>

#include "dsp/input_screen.hpp"
#include "ica/complex_form.hpp"
#include "marginal/envelope_score.hpp"

namespace gaussline {

struct ComplexOutput {
  /// Takes in a hop, which it turns in place unless the output is circular. `share` is the hop's weight.
  void align(float* i, float* q, float share) noexcept {
    const float ii = kernels().dot(i, i, kHopFrames);
    const float qq = kernels().dot(q, q, kHopFrames);
    if (!(ii + qq > 0 && std::isfinite(ii + qq))) return;
    const float along = (ii - qq) / (ii + qq);
    const float across = 2 * kernels().dot(i, q, kHopFrames) / (ii + qq);
    flatness += share * (std::sqrt(along * along + across * across) - flatness);
    circular = flatness < (circular ? 0.7F : 0.5F);
    if (circular) {
      angle = 0;
      return;
    }
    // An axis has two ends. Keeping to the nearer one keeps a one-sided source's shape.
    const float axis = std::atan2(across, along) / 2;
    angle = std::cos(axis - angle) < 0 ? axis + std::numbers::pi_v<float> : axis;
    turn_phase(i, q, kHopFrames, std::cos(angle), -std::sin(angle));
  }

  void serialize(Archive& archive) { archive(envelope, flatness, circular, angle); }

  EnvelopeScore envelope;
  /// The hops' mean of |E y^2| / E |y|^2: 0 for a circle, 1 for a line.
  float flatness = 0;
  bool circular = true;
  /// Of the long axis in the last hop.
  float angle = 0;
};

}  // namespace gaussline
