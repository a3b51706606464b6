// The theorem against formulae that owe nothing to it. The input has unit variance, and s = asin rho.
#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <vector>

#include "gaussline/signal_model.hpp"

namespace gaussline {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kRoot2 = std::numbers::sqrt2;
/// On both sides of where the series gives way to smoothing.
const std::vector<double> many_rhos{-1, -0.99, -0.85, -0.5, 0, 0.3, 0.5, 0.79, 0.81, 0.95, 0.999, 0.99999, 1};

double phi(double x) { return std::exp(-x * x / 2) / std::sqrt(2 * kPi); }
double big_phi(double x) { return std::erfc(-x / kRoot2) / 2; }

SignalModel normal_with(const std::vector<double>& rho) {
  return SignalModel::standard(StandardMarginal::kGaussian, rho);
}

double integral_to(double end, const std::function<double(double)>& f) {
  constexpr int kSteps = 1000;
  double sum = 0;
  for (int k = 0; k < kSteps; ++k) sum += f((k + 0.5) * end / kSteps);
  return sum * end / kSteps;
}

void expect_series(const std::vector<double>& series, const std::function<double(double)>& formula,
                   double tolerance) {
  for (std::size_t k = 0; k < many_rhos.size(); ++k)
    EXPECT_NEAR(series[k + 1], formula(many_rhos[k]), tolerance) << "at rho " << many_rhos[k];
}

void expect_gaussian_law(const Device& device, const std::function<double(double)>& formula, double at_half,
                         double tolerance = 2e-5) {
  EXPECT_NEAR(formula(0.5), at_half, 1e-6);
  expect_series(normal_with(many_rhos).predict(device).autocorrelation, formula, tolerance);
}

TEST(ClosedForms, LimiterFollowsTheArcsineLaw) {
  expect_gaussian_law(
      devices::limiter(), [](double rho) { return 2 * std::asin(rho) / kPi; }, 0.3333333, 2e-4);
  const std::vector<double> sensitivity = normal_with(many_rhos).predict(devices::limiter()).sensitivity;
  for (std::size_t k = 1; many_rhos[k] < 0.9999; ++k)
    EXPECT_NEAR(sensitivity[k + 1] * kPi * std::sqrt(1 - many_rhos[k] * many_rhos[k]) / 2, 1, 0.01)
        << many_rhos[k];
  EXPECT_TRUE(std::isinf(sensitivity[0]));
}

TEST(ClosedForms, FullWaveRectifier) {
  expect_gaussian_law(
      devices::full_wave_rectifier(),
      [](double rho) { return 2 / kPi * (rho * std::asin(rho) + std::sqrt(1 - rho * rho)); }, 0.7179956);
}

TEST(ClosedForms, HalfWaveRectifier) {
  expect_gaussian_law(
      devices::half_wave_rectifier(),
      [](double rho) { return (rho * (kPi / 2 + std::asin(rho)) + std::sqrt(1 - rho * rho)) / (2 * kPi); },
      0.3044989);
}

TEST(ClosedForms, ErrorFunction) {
  expect_gaussian_law(
      Device::curve([](double x) { return std::erf(x); }),
      [](double rho) { return 2 / kPi * std::asin(2 * rho / 3); }, 0.2163469);
}

TEST(ClosedForms, SquareAndCube) {
  expect_gaussian_law(
      devices::polynomial({0, 0, 1}), [](double rho) { return 1 + 2 * rho * rho; }, 1.5);
  expect_gaussian_law(
      devices::polynomial({0, 0, 0, 1}), [](double rho) { return 9 * rho + 6 * rho * rho * rho; }, 5.25,
      2e-4);
  expect_series(
      normal_with(many_rhos).predict(devices::polynomial({0, 0, 1})).sensitivity,
      [](double rho) { return 4 * rho; }, 0.02);
}

TEST(ClosedForms, Clipper) {
  const auto formula = [](double rho) {
    return rho * std::pow(std::erf(1 / kRoot2), 2) +
           integral_to(std::asin(rho), [rho](double t) {
             return (rho - std::sin(t)) *
                    (std::exp(-1 / (1 + std::sin(t))) - std::exp(-1 / (1 - std::sin(t))));
           }) / kPi;
  };
  expect_gaussian_law(devices::clipper(1), formula, 0.2381692);
}

TEST(ClosedForms, Staircase) {
  constexpr double kStep = 0.586;
  const auto formula = [](double rho) {
    return integral_to(std::asin(rho), [](double t) {
      double sum = 0;
      for (int i = -3; i <= 3; ++i) {
        for (int j = -3; j <= 3; ++j)
          sum += std::exp(-kStep * kStep * (i * i + j * j - 2 * i * j * std::sin(t)) /
                          (2 * std::pow(std::cos(t), 2)));
      }
      return sum * kStep * kStep / (2 * kPi);
    });
  };
  expect_gaussian_law(devices::quantiser(3, 4 * kStep), formula, 0.4640806, 5e-4);
}

TEST(ClosedForms, FineQuantisersError) {
  constexpr double kStep = 0.125;
  double expected = 0;
  for (int k = 1; k < 20; ++k)
    expected += 6 / (kPi * kPi * k * k) * std::exp(-4 * kPi * kPi * k * k * 0.001 / (kStep * kStep));
  EXPECT_NEAR(expected, 0.0485971, 1e-7);
  const Device error = Device::curve([](double x) { return (std::floor(x / kStep) + 0.5) * kStep - x; });
  const std::vector<double> found = normal_with({0.999}).predict(error).autocorrelation;
  EXPECT_NEAR(found[1] / found[0], expected, 5e-4);
}

TEST(ClosedForms, UniformMarginalsAndTheirEquation19) {
  const Prediction found =
      SignalModel::standard(StandardMarginal::kUniform, many_rhos).predict(devices::polynomial({0, 1}));
  expect_series(
      found.autocorrelation, [](double rho) { return 6 / kPi * std::asin(rho / 2); }, 2e-5);
  expect_series(
      found.sensitivity, [](double rho) { return 6 / (kPi * std::sqrt(4 - rho * rho)); }, 5e-3);
}

TEST(ClosedForms, Lognormal) {
  const SignalModel model = SignalModel::copula([](double x) { return std::exp(x); }, many_rhos);
  expect_series(
      model.predict(devices::polynomial({0, 1})).autocorrelation,
      [](double rho) { return std::exp(1 + rho); }, 1e-4);
}

TEST(ClosedForms, OpposedExponentialMarginals) {
  const SignalModel model =
      SignalModel::copula([](double x) { return -std::log(big_phi(-x)); }, std::vector{-1.0});
  EXPECT_NEAR(model.correlation()[1], 1 - kPi * kPi / 6, 1e-5);
}

TEST(ClosedForms, ThreeTapsAllPositive) {
  const Device orthant =
      Device::on_taps(3, [](std::span<const double> x) { return x[0] > 0 && x[1] > 0 && x[2] > 0 ? 1 : 0; });
  EXPECT_NEAR(normal_with({0.5, 0.3}).levels(orthant).mean,
              0.125 + (2 * std::asin(0.5) + std::asin(0.3)) / (4 * kPi), 2e-3);
}

TEST(ClosedForms, ClipperOnGaussianInput) {
  const OutputLevels levels = normal_with({}).levels(devices::clipper(1));
  EXPECT_NEAR(levels.gain, std::erf(1 / kRoot2), 1e-6);
  EXPECT_NEAR(levels.power, std::erf(1 / kRoot2) - 2 * phi(1) + 2 * big_phi(-1), 1e-6);
  EXPECT_NEAR(levels.sdr_db, 9.695, 1e-3);
}

TEST(ClosedForms, ClipperOnLaplaceInput) {
  const SignalModel model = SignalModel::standard(StandardMarginal::kLaplace);
  const OutputLevels levels = model.levels(devices::clipper(1));
  EXPECT_NEAR(levels.gain, 1 - std::exp(-kRoot2) * (1 + 1 / kRoot2), 1e-6);
  EXPECT_NEAR(levels.power, 1 - std::exp(-kRoot2) * (1 + kRoot2), 1e-6);
  EXPECT_NEAR(levels.sdr_db, 6.838, 1e-3);
  EXPECT_NEAR(model.gaussian().levels(devices::clipper(1)).sdr_db, 9.695, 1e-3);
  EXPECT_NEAR(model.drive_for_sdr(devices::clipper(2), 6.838).value_or(0), 20 * std::log10(2), 0.01);
}

TEST(ClosedForms, ComplexLimiterAndCubic) {
  const std::vector<std::complex<double>> rhos{0.5, std::polar(0.5, 1.0), std::polar(0.95, -2.0), -0.3};
  const SignalModel model = SignalModel::iq_copula([](double r) { return r; }, rhos);
  const Prediction limited = model.predict(devices::limiter());
  const Prediction cubed = model.predict(devices::polynomial({0, 0, 0, 1}));
  for (std::size_t k = 0; k < rhos.size(); ++k) {
    double hypergeometric = 0;
    double term = 1;
    for (int n = 0; n < 500; ++n) {
      hypergeometric += term;
      term *= (n + 0.5) * (n + 0.5) / ((n + 2) * (n + 1)) * std::norm(rhos[k]);
    }
    const auto at = [k](const Prediction& p) {
      return std::complex(p.autocorrelation[k + 1], p.autocorrelation_imag[k + 1]);
    };
    EXPECT_LT(std::abs(at(limited) - kPi / 4 * rhos[k] * hypergeometric), 1e-4) << rhos[k];
    EXPECT_LT(std::abs(at(cubed) - rhos[k] * (4 + 2 * std::norm(rhos[k]))), 1e-4) << rhos[k];
    EXPECT_NEAR(cubed.sensitivity[k + 1], 4 + 6 * std::norm(rhos[k]), 1e-3);
  }
}

TEST(ClosedForms, EnvelopeClipper) {
  const OutputLevels levels =
      SignalModel::iq_copula([](double r) { return r; }, {}).levels(devices::clipper(1));
  EXPECT_NEAR(levels.gain, 1 - std::exp(-1) + std::sqrt(kPi) / 2 * std::erfc(1), 1e-6);
  EXPECT_NEAR(levels.power, 1 - std::exp(-1), 1e-6);
}

TEST(ClosedForms, Equation19OverEightTaps) {
  std::vector<double> rho;
  for (int lag = 1; lag < 8; ++lag) rho.push_back(std::pow(0.9, lag));
  const SignalModel model = normal_with(rho);
  // Its mean is 1 + 2 rho_07^2 + rho_25 / 2.
  const Device device = devices::volterra({{1, {0, 0, 7, 7}}, {0.5, {2, 5}}});
  EXPECT_NEAR(model.levels(device).mean, 1 + 2 * rho[6] * rho[6] + rho[2] / 2, 0.03);
  EXPECT_NEAR(model.tap_sensitivity(device, 0, 7).mean, 4 * rho[6], 0.06);
  EXPECT_NEAR(model.tap_sensitivity(device, 2, 5).mean, 0.5, 0.03);
  EXPECT_NEAR(model.tap_sensitivity(device, 1, 4).mean, 0, 0.03);
  // A filter's power is the sum of h_i h_j rho_ij.
  const std::vector<TapSensitivity> by_lag = model.lag_sensitivities(devices::fir({1, 2, -3}));
  EXPECT_NEAR(by_lag[0].power, 2 * (1 * 2 - 2 * 3), 0.02);
  EXPECT_NEAR(by_lag[1].power, 2 * -3, 0.02);
}

TEST(ClosedForms, AFilteredProcessHasItsKnownAutocorrelation) {
  std::vector<double> rho;
  for (int lag = 1; lag <= 12; ++lag) rho.push_back(std::pow(0.6, lag));
  const Prediction whitened = normal_with(rho).predict(devices::fir({1, -0.6}));
  ASSERT_EQ(whitened.autocorrelation.size(), 12U);
  EXPECT_NEAR(whitened.autocorrelation[0], 0.64, 2e-3);
  for (std::size_t lag = 1; lag < 8; ++lag) EXPECT_NEAR(whitened.autocorrelation[lag], 0, 0.01);
  EXPECT_THAT(whitened.spectrum.density, testing::Each(testing::DoubleNear(2 * 0.64, 0.05)));
  EXPECT_GT(whitened.levels.sdr_db, 100);
}

TEST(ClosedForms, VanVleckUndoesTheArcsineLaw) {
  const std::vector<double> output{1, 0.9, 0.3, 0, -0.7};
  const InputCorrelation input =
      SignalModel::standard(StandardMarginal::kUniform).input_correlation(devices::limiter(), output);
  for (std::size_t k = 0; k < output.size(); ++k) {
    const double rho = std::sin(kPi / 2 * output[k]);
    EXPECT_NEAR(input.rho[k], rho, 1e-4);
    EXPECT_NEAR(input.correlation[k], 6 / kPi * std::asin(rho / 2), 1e-4);
  }
  EXPECT_THROW((void)normal_with({}).input_correlation(devices::full_wave_rectifier(), output),
               std::invalid_argument);
}

}  // namespace
}  // namespace gaussline
