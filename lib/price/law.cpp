#include "price/law.hpp"

#include <algorithm>
#include <cmath>

#include "price/linear_fit.hpp"
#include "price/table_fit.hpp"

namespace gaussline {
namespace {

std::vector<PriceCurve> curves_of(const Law& law, const Parts& f) {
  std::vector<PriceCurve> curves;
  for (const Values& part : f) curves.push_back(law.curve_of(part));
  return curves;
}

SecondOrder by_theorem(const Law& law, std::vector<PriceCurve>& curves) {
  LagSeries means(law.rho.size());
  for (PriceCurve& curve : curves) {
    for (std::size_t lag = 0; lag < means.size(); ++lag) means[lag] += curve(law.rho[lag]);
  }
  return {means, spectrum_from(means, law.iq)};
}

}  // namespace

Law::Law(Quadrature points, bool complex)
    : marginal(std::move(points)), iq(complex), centred(marginal.points()) {
  if (!iq) mean = marginal.centre(centred);
  variance = marginal.mean(centred, centred);
}

Expansion Law::expand(const Values& f) const {
  return iq ? Expansion::laguerre(marginal, f) : Expansion::hermite(marginal, f);
}

PriceCurve Law::curve_of(const Values& f) const {
  const Expansion expansion = expand(f);
  return {expansion, expansion, marginal.mean(f, f)};
}

Decomposition Law::decompose(const Device& device) const {
  Decomposition result;
  double output_mean = 0;
  if (iq) {
    // A cell's points can spread a little below zero, which stands for the opposite phase.
    Values envelopes = marginal.points();
    for (double& envelope : envelopes) envelope = std::abs(envelope);
    const auto outputs = device.run_envelopes(envelopes);
    result.output.assign(device.needs_iq() ? 2 : 1, Values(outputs.size()));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const std::complex<double> output = centred[i] < 0 ? -outputs[i] : outputs[i];
      result.output[0][i] = output.real();
      if (device.needs_iq()) result.output[1][i] = output.imag();
    }
  } else {
    output_mean = marginal.centre(result.output.emplace_back(device.run(marginal.points())));
  }
  std::array<double, 2> gain{};
  double distortion_power = 0;
  result.distortion = result.output;
  for (std::size_t part = 0; part < result.distortion.size(); ++part) {
    Values& rest = result.distortion[part];
    const double share = gain[part] = variance > 0 ? marginal.mean(rest, centred) / variance : 0;
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= share * centred[i];
    distortion_power += marginal.mean(rest, rest);
  }
  result.levels = levels_from(output_mean, {gain[0], gain[1]}, iq, variance, distortion_power);
  return result;
}

SecondOrder Law::own_second_order() const {
  if (basis) return TableFit(*this, {centred}).second_order(LagSeries(rho.size()));
  std::vector<PriceCurve> curves{curve_of(centred)};
  return by_theorem(*this, curves);
}

Prediction Law::predict_memoryless(const Device& device) const {
  const Decomposition parts = decompose(device);
  std::vector<PriceCurve> curves = curves_of(*this, parts.output);
  SecondOrder output;
  SecondOrder distortion;
  if (basis) {
    // The fit of a straight line is exact, so the output's fit misses just what the distortion's does.
    const TableFit distortion_fit(*this, parts.distortion);
    const LagSeries missed = distortion_fit.missed_means();
    output = TableFit(*this, parts.output).second_order(missed);
    distortion = distortion_fit.second_order(missed);
  } else {
    std::vector<PriceCurve> distortion_curves = curves_of(*this, parts.distortion);
    output = by_theorem(*this, curves);
    distortion = by_theorem(*this, distortion_curves);
  }
  Prediction prediction{response_from(parts.levels, output, distortion, iq), Values(rho.size())};
  for (PriceCurve& curve : curves) {
    for (std::size_t lag = 0; lag < rho.size(); ++lag)
      prediction.sensitivity[lag] += curve.slope(iq ? std::abs(rho[lag]) : rho[lag].real());
  }
  return prediction;
}

}  // namespace gaussline
