// The first three orthonormal polynomials of a Gaussianized sample. If the taps are jointly Gaussian, the
// probes' lag products all follow from rho; `copula_misfit` is how far they are from doing so.
//
// The higher two level off in the far tail, where one sample would otherwise outweigh thousands.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "marginal/normal.hpp"

namespace gaussline {

inline constexpr std::size_t kProbes = 3;

/// Hermite's, of a standard normal value.
template <class T>
std::array<T, kProbes> real_probes(T y) noexcept {
  const T held = std::min(std::max(y, T(-3.5)), T(3.5));
  return {y, (held * held - 1) * T(0.7071067811865476), held * (held * held - 3) * T(0.4082482904638631)};
}

/// Laguerre's, of |w|^2 for a standard complex normal w. Each is to be multiplied by w.
template <class T>
std::array<T, kProbes> envelope_probes(T power) noexcept {
  const T held = std::min(power, T(6));
  return {1, (2 - held) * T(0.7071067811865476), (3 + held * (held / 2 - 3)) * T(0.5773502691896258)};
}

/// The |w| that has the same rank as the standard normal value y.
inline double rayleigh_of(double y) noexcept { return std::sqrt(-std::log(normal_cdf(-std::fmin(y, 8)))); }

}  // namespace gaussline
