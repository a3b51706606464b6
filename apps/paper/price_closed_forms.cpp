// Eqs 18 and 19 against formulae that owe nothing to them: on inputs given as a law, and then on streams.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gaussline/price.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

using std::numbers::pi;

/// E[y(t) y(t + lag)], of rho or of the lag.
using Formula = double (*)(double);

struct ClosedForm {
  std::string name;
  SignalModel input;
  Device device;
  Formula formula;
};

std::vector<ClosedForm> closed_forms(const std::vector<double>& rhos) {
  const SignalModel normal = SignalModel::standard(StandardMarginal::kGaussian, rhos);
  const SignalModel flat = SignalModel::standard(StandardMarginal::kUniform, rhos);
  const SignalModel lognormal = SignalModel::copula([](double x) { return std::exp(x); }, rhos);
  const Device wire = devices::polynomial({0, 1});
  return {
      {"Gaussian, sign", normal, devices::limiter(), [](double r) { return 2 / pi * std::asin(r); }},
      {"Gaussian, full-wave rectifier", normal, devices::full_wave_rectifier(),
       [](double r) { return 2 / pi * (r * std::asin(r) + std::sqrt(1 - r * r)); }},
      {"Gaussian, half-wave rectifier", normal, devices::half_wave_rectifier(),
       [](double r) { return (r * std::acos(-r) + std::sqrt(1 - r * r)) / (2 * pi); }},
      {"Gaussian, erf", normal, Device::curve([](double x) { return std::erf(x); }),
       [](double r) { return 2 / pi * std::asin(2 * r / 3); }},
      {"Gaussian, cube", normal, devices::polynomial({0, 0, 0, 1}),
       [](double r) { return 9 * r + 6 * r * r * r; }},
      {"uniform, unchanged", flat, wire, [](double r) { return 6 / pi * std::asin(r / 2); }},
      {"lognormal, unchanged", lognormal, wire, [](double r) { return std::exp(1 + r); }},
      {"lognormal, square root", lognormal, Device::curve([](double x) { return std::sqrt(std::abs(x)); }),
       [](double r) { return std::exp((1 + r) / 4); }}};
}

/// As a share of the output's power.
std::string worst_error(const std::vector<double>& predicted, const std::vector<double>& exact,
                        double power) {
  double worst = 0;
  for (std::size_t k = 0; k < exact.size(); ++k) worst = std::max(worst, std::abs(predicted[k] - exact[k]));
  return fmt::format("{:.1e}", worst / power);
}

std::vector<double> values_of(const auto& function, const std::vector<double>& places) {
  std::vector<double> values(places.size());
  std::ranges::transform(places, values.begin(), function);
  return values;
}

void compare_laws(Findings& findings) {
  std::vector<double> rhos;
  for (int k = -19; k <= 19; ++k) rhos.push_back(k / 20.0);
  const auto half = std::ranges::find(rhos, 0.5) - rhos.begin();
  Table table{
      "Inputs with a Gaussian copula: the output's autocorrelation (eq. 18) and its derivative in rho\n"
      "(eq. 19). Errors are the worst for rho within +-0.95, over the output's power.",
      {{"input, device", "at rho 0.5", "closed form", "eq. 18 error", "eq. 19 error"}}};
  for (const ClosedForm& form : closed_forms(rhos)) {
    const Prediction prediction = form.input.predict(form.device);
    const std::vector predicted(prediction.autocorrelation.begin() + 1, prediction.autocorrelation.end());
    const std::vector sensitivities(prediction.sensitivity.begin() + 1, prediction.sensitivity.end());
    const std::vector<double> exact = values_of(form.formula, rhos);
    const auto slope = [&](double r) { return (form.formula(r + 1e-6) - form.formula(r - 1e-6)) / 2e-6; };
    table.rows.push_back({form.name, fmt::format("{:.5f}", predicted[half]),
                          fmt::format("{:.5f}", exact[half]), worst_error(predicted, exact, form.formula(1)),
                          worst_error(sensitivities, values_of(slope, rhos), form.formula(1))});
    findings.plots.push_back({form.name,
                              "Gaussianized correlation, rho",
                              "Output's autocorrelation",
                              {{"closed form", rhos, exact, Stroke::kWide}, {"eq. 18", rhos, predicted}}});
  }
  findings.tables.push_back(std::move(table));
}

constexpr std::size_t kStreamFrames = 1 << 18;
constexpr std::size_t kStreamLags = 32;
constexpr double kNoisePole = 0.8;
constexpr double kToneStep = 0.2;

/// Uniform, with a Gaussian copula whose rho is kNoisePole^lag.
std::vector<float> uniform_noise(Random& random) {
  std::normal_distribution<double> normal;
  std::vector<float> samples(kStreamFrames);
  double state = normal(random);
  for (float& sample : samples) {
    state = kNoisePole * state + std::sqrt(1 - kNoisePole * kNoisePole) * normal(random);
    sample = static_cast<float>(std::erf(state / std::numbers::sqrt2));
  }
  return samples;
}

std::vector<float> unit_tone() {
  std::vector<float> samples(kStreamFrames);
  for (std::size_t t = 0; t < kStreamFrames; ++t)
    samples[t] = static_cast<float>(std::sin(kToneStep * static_cast<double>(t)));
  return samples;
}

void compare_stream(Findings& findings, const std::string& name, const std::vector<float>& samples,
                    const Device& device, Formula formula) {
  PriceAnalyser analyser({.lags = kStreamLags, .window_frames = kWholeStream});
  analyser.process(planar(samples, 1));
  analyser.freeze();
  const SignalModel model = analyser.snapshot().model();
  std::vector<double> lags;
  for (std::size_t lag = 0; lag <= kStreamLags; ++lag) lags.push_back(static_cast<double>(lag));
  const std::vector<double> exact = values_of(formula, lags);
  LinePlot plot{name, "Lag", "Output's autocorrelation", {{"closed form", lags, exact, Stroke::kWide}}};
  std::vector<std::string> row{name, fmt::format("{:.2f}", model.copula_misfit())};
  for (const auto& [label, method] : {std::pair{"as Gaussian", model.gaussian()},
                                      std::pair{"eq. 18", model.theorem()}, std::pair{"lag table", model}}) {
    plot.lines.push_back({label, lags, method.predict(device).autocorrelation, Stroke::kDashed});
    row.push_back(worst_error(plot.lines.back().y, exact, exact[0]));
  }
  findings.tables.back().rows.push_back(std::move(row));
  findings.plots.push_back(std::move(plot));
}

}  // namespace

Findings price_closed_forms(Random& random, Effort /*effort*/) {
  Findings findings;
  compare_laws(findings);
  findings.tables.push_back(
      {fmt::format(
           "Streams of {} frames: the worst error over {} lags. The noise has a Gaussian copula, and the\n"
           "tone has not. The lag table is gaussline's default, and is not in the paper.",
           kStreamFrames, kStreamLags),
       {{"input, device", "copula misfit", "as Gaussian", "eq. 18", "lag table"}}});
  compare_stream(findings, "uniform noise, sign", uniform_noise(random), devices::limiter(),
                 [](double lag) { return 2 / pi * std::asin(std::pow(kNoisePole, lag)); });
  compare_stream(findings, "tone, cube", unit_tone(), devices::polynomial({0, 0, 0, 1}), [](double lag) {
    return (9 * std::cos(kToneStep * lag) + std::cos(3 * kToneStep * lag)) / 32;
  });
  return findings;
}

}  // namespace gaussline::cli::paper
