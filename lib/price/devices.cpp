#include "gaussline/devices.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/require.hpp"

namespace gaussline::devices {
namespace {

/// Straight between points, and level beyond them.
auto interpolator(std::vector<double> inputs, std::vector<double> outputs) {
  require(inputs.size() >= 2 && inputs.size() == outputs.size(), "a table needs two or more whole points");
  require(std::ranges::adjacent_find(inputs, std::greater_equal()) == inputs.end(),
          "a table's inputs must rise");
  return [inputs = std::move(inputs), outputs = std::move(outputs)](double x) {
    const auto k =
        static_cast<std::size_t>(std::upper_bound(inputs.begin() + 1, inputs.end() - 1, x) - inputs.begin());
    return std::lerp(outputs[k - 1], outputs[k],
                     std::clamp((x - inputs[k - 1]) / (inputs[k] - inputs[k - 1]), 0.0, 1.0));
  };
}

double weighted_sum(const std::vector<double>& weights, std::span<const double> taps) {
  return std::inner_product(weights.begin(), weights.end(), taps.begin(), 0.0);
}

void require_level(double level) { require(level > 0 && std::isfinite(level), "the level must be above 0"); }

}  // namespace

Device limiter() {
  return Device::curve([](double x) { return static_cast<int>(x > 0) - static_cast<int>(x < 0); });
}

Device clipper(double level) {
  require_level(level);
  return Device::curve([level](double x) { return std::min(std::max(x, -level), level); });
}

Device quantiser(std::size_t bits, double full_scale) {
  require_within("the bits", bits, 1, 24);
  require_level(full_scale);
  const double steps = std::ldexp(0.5, static_cast<int>(bits));
  return Device::curve([steps, step = full_scale / steps](double x) {
    return (std::clamp(std::floor(x / step), -steps, steps - 1) + 0.5) * step;
  });
}

Device full_wave_rectifier() {
  return Device::curve([](double x) { return std::abs(x); });
}

Device half_wave_rectifier() {
  return Device::curve([](double x) { return std::max(x, 0.0); });
}

Device soft_clipper(double level) {
  require_level(level);
  return Device::curve([level](double x) { return level * std::tanh(x / level); });
}

Device polynomial(std::vector<double> coefficients) {
  require(!coefficients.empty(), "a polynomial needs a coefficient");
  return Device::curve([coefficients = std::move(coefficients)](double x) {
    return std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                           [x](double sum, double coefficient) { return sum * x + coefficient; });
  });
}

Device table(std::vector<double> inputs, std::vector<double> outputs) {
  return Device::curve(interpolator(std::move(inputs), std::move(outputs)));
}

Device fir(std::vector<double> taps) {
  const std::size_t count = taps.size();
  return Device::on_taps(
      count, [taps = std::move(taps)](std::span<const double> x) { return weighted_sum(taps, x); });
}

Device volterra(std::vector<VolterraTerm> terms) {
  require(!terms.empty(), "a Volterra series needs a term");
  std::size_t longest = 0;
  for (const VolterraTerm& term : terms) {
    for (const std::size_t delay : term.delays) longest = std::max(longest, delay);
  }
  require_within("a delay", longest, 0, kMaxDeviceTaps - 1);
  return Device::on_taps(longest + 1, [terms = std::move(terms)](std::span<const double> x) {
    double sum = 0;
    for (const VolterraTerm& term : terms) {
      double product = term.weight;
      for (const std::size_t delay : term.delays) product *= x[delay];
      sum += product;
    }
    return sum;
  });
}

Device network(std::vector<HiddenUnit> units, double output_bias) {
  require(!units.empty(), "a network needs a hidden unit");
  std::size_t taps = 0;
  for (const HiddenUnit& unit : units) taps = std::max(taps, unit.weights.size());
  return Device::on_taps(taps, [units = std::move(units), output_bias](std::span<const double> x) {
    double sum = output_bias;
    for (const HiddenUnit& unit : units)
      sum += unit.output_weight * std::tanh(unit.bias + weighted_sum(unit.weights, x));
    return sum;
  });
}

Device rapp(double saturation, double smoothness) {
  require_level(saturation);
  require(smoothness > 0, "the smoothness must be above 0");
  return Device::curve([saturation, order = 2 * smoothness](double x) {
    // In terms of the smaller of the two, so that no power overflows.
    const double smaller = std::min(std::abs(x), saturation);
    const double ratio = smaller / std::max(std::abs(x), saturation);
    return std::copysign(smaller * std::pow(1 + std::pow(ratio, order), -1 / order), x);
  });
}

Device saleh(double a, double b, double c, double d) {
  require(a > 0 && b >= 0 && d >= 0, "the gain must be above 0, and neither denominator's weight below 0");
  return Device::on_envelope(
      [a, b, c, d](double r) { return std::polar(a * r / (1 + b * r * r), c * r * r / (1 + d * r * r)); });
}

Device envelope_table(std::vector<double> inputs, std::vector<double> amplitudes,
                      std::vector<double> phases_deg) {
  auto phase_deg = interpolator(inputs, std::move(phases_deg));
  const double first = inputs.front();
  require(first >= 0, "an envelope cannot be below 0");
  return Device::on_envelope([first, phase_deg = std::move(phase_deg),
                              amplitude = interpolator(std::move(inputs), std::move(amplitudes))](double r) {
    return amplitude(r) * std::polar(r < first ? r / first : 1, phase_deg(r) * std::numbers::pi / 180);
  });
}

}  // namespace gaussline::devices
