#include "gaussline/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "base/require.hpp"
#include "dsp/fft.hpp"
#include "price/quadrature.hpp"
#include "price/spectra.hpp"

namespace gaussline {

double Spectrum::power_between(double low, double high) const noexcept {
  double power = 0;
  for (std::size_t k = 0; k + 1 < frequencies.size(); ++k) {
    const double from = std::max(low, frequencies[k]);
    const double to = std::min(high, frequencies[k + 1]);
    const double middle = ((from + to) / 2 - frequencies[k]) / (frequencies[k + 1] - frequencies[k]);
    if (to > from) power += (to - from) * std::lerp(density[k], density[k + 1], middle);
  }
  return power;
}

double Spectrum::occupied_bandwidth(double share) const noexcept {
  const double wanted = share * power_between(-0.5, 0.5);
  double edge = 0.25;
  for (int halvings = 3; halvings < 30; ++halvings)
    edge += std::ldexp(power_between(-edge, edge) < wanted ? 1 : -1, -halvings);
  return frequencies.empty() || frequencies.front() < 0 ? 2 * edge : edge;
}

bool ChannelPlan::fits() const noexcept {
  return bandwidth > 0 && spacing >= bandwidth && spacing + bandwidth / 2 <= 0.5 + 1e-9;
}

AdjacentPower adjacent_power(const Spectrum& spectrum, const ChannelPlan& plan) {
  require(!spectrum.frequencies.empty() && spectrum.frequencies.front() < 0,
          "adjacent-channel power needs an IQ signal");
  require(plan.fits(),
          "the adjacent channels must be clear of the main one, and within half the rate of its centre");
  const auto level_db = [&](double centre) {
    return 10 * std::log10(spectrum.power_between(centre - plan.bandwidth / 2, centre + plan.bandwidth / 2));
  };
  return {level_db(-plan.spacing) - level_db(0), level_db(plan.spacing) - level_db(0)};
}

std::vector<double> hann_window(std::size_t lags) {
  std::vector<double> window(lags + 1);
  for (std::size_t t = 0; t <= lags; ++t)
    window[t] =
        1 - std::cos(2 * std::numbers::pi * static_cast<double>(t + 1) / static_cast<double>(lags + 2));
  const double norm = std::sqrt(overlap_at(window, 0));
  for (double& weight : window) weight /= norm;
  return window;
}

double overlap_at(const std::vector<double>& x, std::size_t lag) noexcept {
  return sum_of_products(std::span(x).subspan(lag), x);
}

std::size_t transform_size(std::size_t lags) noexcept {
  return std::bit_ceil(std::max<std::size_t>(4 * lags, 64));
}

Spectrum arrange_spectrum(const std::vector<double>& densities, bool iq) {
  const std::size_t size = densities.size();
  Spectrum spectrum;
  for (std::size_t k = iq ? size / 2 : size; k <= size + size / 2; ++k) {
    spectrum.frequencies.push_back(static_cast<double>(k) / static_cast<double>(size) - 1);
    spectrum.density.push_back(std::max(densities[k % size], 0.0) * (iq ? 1 : 2));
  }
  return spectrum;
}

Spectrum spectrum_from(const LagSeries& covariance, bool iq) {
  const std::size_t lags = covariance.size() - 1;
  const std::size_t size = transform_size(lags);
  const std::vector<double> window = hann_window(lags);
  // The Blackman-Tukey estimate. Negative lags are the conjugates, so they double the real part.
  LagSeries terms(size);
  terms[0] = covariance[0];
  for (std::size_t lag = 1; lag <= lags; ++lag) terms[lag] = 2 * overlap_at(window, lag) * covariance[lag];
  std::vector<double> densities(size);
  std::ranges::transform(Fft(size).forward(terms), densities.begin(), [](const auto& x) { return x.real(); });
  return arrange_spectrum(densities, iq);
}

LagSeries scaled_to(LagSeries series, double power) {
  const double factor = series.front().real() > 0 ? power / series.front().real() : 0;
  for (std::complex<double>& value : series) value *= factor;
  series.front() = power;
  return series;
}

Response response_from(const OutputLevels& levels, const SecondOrder& output, const SecondOrder& distortion,
                       bool iq) {
  Response response{levels, {}, {}, output.spectrum, distortion.spectrum};
  for (const std::complex<double>& value : output.means) {
    response.autocorrelation.push_back(value.real() + levels.mean * levels.mean);
    if (iq) response.autocorrelation_imag.push_back(value.imag());
  }
  return response;
}

}  // namespace gaussline
