#include "price/table_fit.hpp"

#include <algorithm>
#include <cmath>

namespace gaussline {

TableFit::TableFit(const Law& law, Parts f) : law_(law), missed_(std::move(f)) {
  for (Values& part : missed_) {
    power_ += law.marginal.mean(part, part);
    fits_.push_back(law.basis->take_fit(part));
  }
}

// The fit misses most at a device's corners, and the signal need not move there at its average pace: loud
// speech is not quiet speech made larger. So rho is taken from a ramp that rises just where the fit misses.
LagSeries TableFit::local_rho(const Values& missed) const {
  KnotValues ramp = law_.basis->rising_with(missed);
  Values at_points = law_.basis->at_points(ramp);
  const double mean = law_.iq ? 0 : law_.marginal.centre(at_points);
  for (double& value : ramp) value -= mean;
  const double power = law_.marginal.mean(at_points, at_points);
  if (!(power > 0)) return law_.rho;
  PriceCurve curve = law_.curve_of(at_points);
  LagSeries rho = scaled_to(table_means(*law_.link, ramp, ramp), power);
  for (std::complex<double>& value : rho) value = curve.rho_for(value);
  return rho;
}

LagSeries TableFit::missed_means() const {
  LagSeries means(law_.rho.size());
  for (std::size_t part = 0; part < fits_.size(); ++part) {
    // f f - fit fit = missed (missed + 2 fit)
    const Values& missed = missed_[part];
    Values partner = law_.basis->at_points(fits_[part]);
    for (std::size_t i = 0; i < partner.size(); ++i) partner[i] = missed[i] + 2 * partner[i];
    PriceCurve curve(law_.expand(missed), law_.expand(partner), law_.marginal.mean(missed, partner));
    const LagSeries rho = local_rho(missed);
    for (std::size_t lag = 0; lag < means.size(); ++lag) means[lag] += curve(rho[lag]);
  }
  return means;
}

SecondOrder TableFit::second_order(LagSeries missed) const {
  LagSeries means = std::move(missed);
  for (std::size_t p = 0; p < fits_.size(); ++p) {
    for (std::size_t q = 0; q < fits_.size(); ++q) {
      const std::complex<double> turn(p == q ? 1 : 0, static_cast<double>(p) - static_cast<double>(q));
      const LagSeries tabled = table_means(*law_.link, fits_[p], fits_[q]);
      for (std::size_t lag = 0; lag < means.size(); ++lag) means[lag] += turn * tabled[lag];
    }
  }
  means = scaled_to(std::move(means), power_);
  return {means, spectrum_from(without_ends(means), law_.iq)};
}

std::complex<double> TableFit::value_at(std::complex<float> sample) const {
  const double value = law_.iq ? std::abs(std::complex<double>(sample)) : sample.real();
  const auto [k, fraction] = place_among(law_.signal->knots, value);
  std::array<double, 2> parts{};
  for (std::size_t p = 0; p < fits_.size(); ++p) parts[p] = std::lerp(fits_[p][k], fits_[p][k + 1], fraction);
  if (!law_.iq) return parts[0];
  return value > 0 ? std::complex(parts[0], parts[1]) * std::complex<double>(sample) / value : 0;
}

// The lag sums count windows that hang over the stream's ends, whose sharp edges leak across the spectrum at
// about 1 / frames of the power: enough to bury an adjacent channel. This takes those windows out.
LagSeries TableFit::without_ends(const LagSeries& means) const {
  const std::size_t lags = means.size() - 1;
  Values pairs = law_.link->pairs;
  if (pairs.front() < 4 * static_cast<double>(lags)) return means;
  LagSeries sums(means.size());
  std::ranges::transform(means, pairs, sums.begin(), std::multiplies());
  const Values window = hann_window(lags);
  for (const StreamEnd& end : law_.signal->ends) {
    // From the edge inwards. Running backwards through time conjugates the products.
    const bool backwards = &end == &law_.signal->ends.back();
    LagSeries values;
    Values present;
    for (std::size_t t = 0; t < lags; ++t) {
      const std::complex<float> sample = end.samples[backwards ? lags - 1 - t : t];
      const bool finite = std::isfinite(sample.real()) && std::isfinite(sample.imag());
      const std::complex<double> value = finite ? value_at(sample) : 0;
      values.push_back(backwards ? std::conj(value) : value);
      present.push_back(finite ? 1 : 0);
    }
    for (std::size_t lag = 0; lag < lags; ++lag) {
      const double unit = end.weight / overlap_at(window, lag);
      double overhang = 0;
      for (std::size_t t = lags - lag; t-- > 0;) {
        overhang += unit * window[t + 1] * window[t + 1 + lag];
        sums[lag] -= overhang * values[t + lag] * std::conj(values[t]);
        pairs[lag] -= overhang * present[t + lag] * present[t];
      }
    }
  }
  for (std::size_t lag = 0; lag <= lags; ++lag) sums[lag] = pairs[lag] >= 1 ? sums[lag] / pairs[lag] : 0;
  return sums;
}

}  // namespace gaussline
