// From lag series to spectra, at the resolution that predictions and measurements share.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "gaussline/signal_model.hpp"

namespace gaussline {

/// For lags from 0.
using LagSeries = std::vector<std::complex<double>>;

struct SecondOrder {
  /// E[f(t + lag) conj f(t)]
  LagSeries means;
  Spectrum spectrum;
};

/// Of `lags + 1` frames, with no zeros at its ends and a sum of squares of 1.
std::vector<double> hann_window(std::size_t lags);
/// The sum of x[t] x[t + lag].
double overlap_at(const std::vector<double>& x, std::size_t lag) noexcept;
/// The points in a whole cycle of frequencies.
std::size_t transform_size(std::size_t lags) noexcept;
/// From the two-sided densities at k / size, for k from 0 to size - 1.
Spectrum arrange_spectrum(const std::vector<double>& densities, bool iq);

Spectrum spectrum_from(const LagSeries& covariance, bool iq);
/// So that it is `power` at lag 0.
LagSeries scaled_to(LagSeries series, double power);
/// The series are of the output and the distortion, less their means.
Response response_from(const OutputLevels& levels, const SecondOrder& output, const SecondOrder& distortion,
                       bool iq);

}  // namespace gaussline
