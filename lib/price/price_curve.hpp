// E[f(a) g(b)] as a function of the correlation rho between the Gaussianized a and b.
//
// It is the power series whose terms are products of f's and g's coefficients: Hermite's for a real signal,
// and Laguerre's for an envelope, whose series is odd. Where a real series converges slowly, at |rho| over
// 0.8, f and g are smoothed instead: E[m_f(u) m_g(+-u)], with m_f(u) = E f(sqrt|rho| u + sqrt(1 - |rho|) v).
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <memory>
#include <optional>

#include "price/quadrature.hpp"

namespace gaussline {

/// A function of the signal, as the theorem needs it.
struct Expansion {
  /// For a real signal.
  static Expansion hermite(const Quadrature& marginal, const Values& f);
  /// For f(|z|) z / |z|.
  static Expansion laguerre(const Quadrature& envelope, const Values& f);

  /// One for each power of rho.
  Values coefficients{};
  /// On the Gaussian axis; empty for an envelope.
  Values cells{};
};

/// It keeps what it has smoothed, so it is for one thread.
class PriceCurve {
 public:
  /// `at_one` is E[f g] for one sample, where f and g are of the same signal; the series is made to reach it.
  PriceCurve(Expansion f, Expansion g, std::optional<double> at_one);

  double operator()(double rho);
  /// For an envelope, the value takes rho's phase.
  std::complex<double> operator()(std::complex<double> rho);
  /// The derivative in rho.
  double slope(double rho);
  /// The rho at which a rising curve has this value, or the nearer end.
  double rho_for(double value);
  std::complex<double> rho_for(std::complex<double> value);

 private:
  static constexpr std::size_t kRungs = 21;

  double smoothed(bool negative, std::size_t rung);

  Expansion f_;
  Expansion g_;
  bool same_;
  Values terms_;
  /// At rho = 1 and -1.
  std::array<double, 2> ends_{};
  std::array<std::array<std::optional<double>, kRungs>, 2> rungs_{};
};

}  // namespace gaussline
