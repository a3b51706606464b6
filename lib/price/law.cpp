#include "price/law.hpp"

#include <algorithm>
#include <cmath>

#include "price/linear_fit.hpp"

namespace gaussline {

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

LagSeries Law::lag_means(const Parts& f) const {
  LagSeries means(rho.size());
  std::vector<KnotValues> fits;
  double power = 0;
  for (Values rest : f) {
    power += marginal.mean(rest, rest);
    if (basis) fits.push_back(basis->take_fit(rest));
    PriceCurve curve = curve_of(rest);
    for (std::size_t lag = 0; lag < means.size(); ++lag) means[lag] += curve(rho[lag]);
  }
  for (std::size_t p = 0; p < fits.size(); ++p) {
    for (std::size_t q = 0; q < fits.size(); ++q) {
      const std::complex<double> turn(p == q ? 1 : 0, static_cast<double>(p) - static_cast<double>(q));
      const LagSeries tabled = table_means(*link, fits[p], fits[q]);
      for (std::size_t lag = 0; lag < means.size(); ++lag) means[lag] += turn * tabled[lag];
    }
  }
  return scaled_to(std::move(means), power);
}

Prediction Law::predict_memoryless(const Device& device) const {
  const Decomposition parts = decompose(device);
  Prediction prediction{response_from(parts.levels, lag_means(parts.output), lag_means(parts.distortion), iq),
                        Values(rho.size())};
  for (const Values& part : parts.output) {
    PriceCurve curve = curve_of(part);
    for (std::size_t lag = 0; lag < rho.size(); ++lag)
      prediction.sensitivity[lag] += curve.slope(iq ? std::abs(rho[lag]) : rho[lag].real());
  }
  return prediction;
}

}  // namespace gaussline
