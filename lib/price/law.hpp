// All that a SignalModel knows of its signal, and the predictions for memoryless devices.
#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <vector>

#include "gaussline/signal_model.hpp"
#include "price/knot_basis.hpp"
#include "price/price_curve.hpp"
#include "price/quadrature.hpp"
#include "price/spectra.hpp"
#include "price/statistics.hpp"

namespace gaussline {

/// A function of the signal: one part if it is real, and two if it has a phase curve.
using Parts = std::vector<Values>;

/// A memoryless device's output at the marginal's points, less any mean.
struct Decomposition {
  OutputLevels levels;
  Parts output;
  Parts distortion;
};

struct SignalModel::Law {
  Law(Quadrature points, bool complex);

  [[nodiscard]] Expansion expand(const Values& f) const;
  /// E[f f] against rho.
  [[nodiscard]] PriceCurve curve_of(const Values& f) const;
  [[nodiscard]] Decomposition decompose(const Device& device) const;
  /// Of the signal itself, less its mean.
  [[nodiscard]] SecondOrder own_second_order() const;
  [[nodiscard]] Prediction predict_memoryless(const Device& device) const;

  Quadrature marginal;
  bool iq;
  /// The points less the mean, which is 0 for IQ.
  Values centred;
  double mean = 0;
  double variance = 0;
  LagSeries rho;
  double misfit = 0;

  // Only with the lag table. They share the snapshot's memory.
  std::optional<KnotBasis> basis;
  std::shared_ptr<const LagStatistics> link;
  std::shared_ptr<const SignalStatistics> signal;
};

using Law = SignalModel::Law;

}  // namespace gaussline
