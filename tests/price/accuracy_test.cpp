// Predictions from a stream, against the device really run.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "gaussline/measurement.hpp"
#include "price/analyse.hpp"
#include "price/test_signals.hpp"

namespace gaussline::test {
namespace {

/// The plain sum of a(t) b(t + lag).
double mean_product(const std::vector<double>& a, const std::vector<double>& b, std::ptrdiff_t lag) {
  if (lag < 0) return mean_product(b, a, -lag);
  return std::inner_product(b.begin() + lag, b.end(), a.begin(), 0.0) /
         static_cast<double>(std::ssize(a) - lag);
}

std::vector<double> through(const Device& device, const std::vector<float>& samples) {
  return device.run(std::vector<double>(samples.begin(), samples.end()));
}

TEST(Measurement, FindsAClippedTonesHarmonics) {
  std::vector<float> tone(8000);
  for (std::size_t t = 0; t < tone.size(); ++t)
    tone[t] = static_cast<float>(std::sin(0.5 * static_cast<double>(t)));
  // sin^3 = 3/4 sin - 1/4 sin 3x
  const Response found = measure(devices::polynomial({2, 0, 0, 1}), 64, interleaved(tone, 1));
  const double cycles = 0.5 / (2 * std::numbers::pi);
  EXPECT_NEAR(found.levels.mean, 2, 1e-3);
  EXPECT_NEAR(found.levels.gain, 0.75, 1e-3);
  EXPECT_NEAR(found.levels.sdr_db, decibels(9), 0.01);
  EXPECT_NEAR(found.autocorrelation[3], 4 + 9 / 32.0 * std::cos(1.5) + std::cos(4.5) / 32, 2e-3);
  EXPECT_NEAR(found.spectrum.power_between(0, 2 * cycles), 9 / 32.0, 1e-3);
  EXPECT_NEAR(found.distortion_spectrum.power_between(2.5 * cycles, 3.5 * cycles), 1 / 32.0, 1e-4);
  EXPECT_LT(found.distortion_spectrum.power_between(0, 2 * cycles), 1e-6);
}

TEST(Accuracy, TheTheoremHoldsOnACopulaInput) {
  std::vector<float> samples = gaussian_ar1(0.8, 1 << 18, 1);
  for (float& sample : samples) sample = std::sinh(sample);
  const std::vector<double> output = through(devices::clipper(1), samples);
  for (const PriceMethod method : {PriceMethod::kAuto, PriceMethod::kTheorem}) {
    const SignalModel model = model_of(samples, {.lags = 8, .method = method});
    const Prediction predicted = model.theorem().predict(devices::clipper(1));
    EXPECT_LT(model.copula_misfit(), 0.1);
    for (int lag = 0; lag <= 8; ++lag) {
      EXPECT_NEAR(model.rho()[lag].real(), std::pow(0.8, lag), 0.015);
      EXPECT_NEAR(predicted.autocorrelation[lag], mean_product(output, output, lag), 0.005);
    }
  }
}

TEST(Accuracy, DistortionSpectraOfSpeech) {
  const std::vector<float> talk = speech(1, 64'000);
  const SignalModel model = model_of(talk);
  const SignalModel gaussian = model.gaussian();
  EXPECT_GT(model.copula_misfit(), 0.2);
  EXPECT_GT(model_of(talk, {.method = PriceMethod::kTheorem}).copula_misfit(), 0.2);
  for (const char* spec : {"clip:1", "sign", "quantise:3,2.344", "tanh", "abs"}) {
    const Device device = parse_device(spec);
    const Response measured = measure(device, 64, interleaved(talk, 1));
    const Prediction predicted = model.predict(device);
    EXPECT_LT(spectrum_error_db(predicted.distortion_spectrum, measured.distortion_spectrum), 0.3) << spec;
    EXPECT_LT(spectrum_error_db(predicted.spectrum, measured.spectrum), 0.3) << spec;
    EXPECT_NEAR(predicted.levels.sdr_db, measured.levels.sdr_db, 0.05) << spec;
    EXPECT_GT(spectrum_error_db(gaussian.predict(device).distortion_spectrum, measured.distortion_spectrum),
              1)
        << spec;
  }
}

TEST(Accuracy, OutputPowerOfEightTapDevicesOnSpeech) {
  const std::vector<float> talk = speech(0, 100'000);
  const SignalModel model = model_of(talk, {.lags = 32});
  for (const char* spec : {"fir:0.5,0.4,-0.3,0.2|clip:1|fir:0.6,-0.3,0.2,0.1,0.1",
                           "volterra:x0,0.4*x1,0.2*x0*x3,-0.1*x2*x7,-0.05*x0*x1*x5",
                           "net:8,.5,-.4,.3,.2,-.1,.3,.2,-.3,.1,1,-.2,.6,.1,-.5,.3,.2,-.1,.4,-.3,-.7,.05"}) {
    const Device device = parse_device(spec);
    const std::vector<double> output = through(device, talk);
    const Prediction predicted = model.predict(device);
    const Response measured = measure(device, 25, interleaved(talk, 1));
    EXPECT_NEAR(decibels(predicted.levels.power / mean_product(output, output, 0)), 0, 0.3) << spec;
    EXPECT_NEAR(predicted.levels.sdr_db, measured.levels.sdr_db, 0.5) << spec;
    EXPECT_LT(spectrum_error_db(predicted.spectrum, measured.spectrum), 0.7) << spec;
  }
}

TEST(Accuracy, AdjacentChannelPowerOfQpskAnd16Qam) {
  const ChannelPlan plan = ChannelPlan::of_width((1 + kRollOff) / kFramesASymbol);
  for (const int levels : {2, 4}) {
    // Cut off in mid-stream, as a capture is.
    const std::vector<float> burst = qam(levels, 21'000, 7);
    const std::vector<float> samples(burst.begin() + 1000, burst.begin() + 41'000);
    const SignalModel model = model_of(samples, {.lags = 128, .complex = true});
    for (const Device& device : {devices::rapp(), devices::rapp().driven(-8), devices::saleh().driven(-9)}) {
      const Response measured = measure(device, 128, interleaved(samples, 2));
      const Prediction predicted = model.predict(device);
      const AdjacentPower truth = adjacent_power(measured.spectrum, plan);
      EXPECT_NEAR(adjacent_power(predicted.spectrum, plan).lower_db, truth.lower_db, 0.5);
      EXPECT_NEAR(adjacent_power(predicted.spectrum, plan).upper_db, truth.upper_db, 0.5);
      EXPECT_NEAR(predicted.levels.sdr_db, measured.levels.sdr_db, 0.05);
      EXPECT_NEAR(predicted.levels.phase_deg, measured.levels.phase_deg, 0.01);
    }
  }
}

TEST(Accuracy, AnIqSignalKeepsItsSideOfTheSpectrum) {
  const std::vector<float> real = gaussian_ar1(0.9, 60'000, 2);
  const std::vector<float> imaginary = gaussian_ar1(0.9, 60'000, 3);
  std::vector<float> samples;
  for (std::size_t t = 0; t < real.size(); ++t) {
    const auto turned = std::complex<double>(real[t], imaginary[t]) * std::polar(1.0, static_cast<double>(t));
    samples.insert(samples.end(), {static_cast<float>(turned.real()), static_cast<float>(turned.imag())});
  }
  const Response measured = measure(devices::saleh(), 16, interleaved(samples, 2));
  EXPECT_GT(measured.spectrum.power_between(0, 0.5), 4 * measured.spectrum.power_between(-0.5, 0));
  for (const PriceMethod method : {PriceMethod::kAuto, PriceMethod::kTheorem}) {
    const SignalModel model = model_of(samples, {.lags = 16, .method = method, .complex = true});
    EXPECT_LT(std::abs(model.rho()[2] - std::polar(0.81, 2.0)), 0.01);
    EXPECT_LT(model.copula_misfit(), 0.1);
    EXPECT_LT(
        spectrum_error_db(model.predict(devices::saleh()).distortion_spectrum, measured.distortion_spectrum),
        0.3);
  }
}

TEST(Accuracy, BetweenChannels) {
  constexpr int kLags = 6;
  constexpr std::size_t kDelay = 3;
  const std::vector<float> source = gaussian_ar1(0.5, 100'000 + kDelay, 4);
  const std::vector<float> noise = gaussian_ar1(0, 100'000, 5);
  std::vector<float> first;
  std::vector<float> second;
  std::vector<float> both;
  for (std::size_t t = 0; t < noise.size(); ++t) {
    both.push_back(first.emplace_back(std::exp(source[t + kDelay])));
    both.push_back(second.emplace_back(0.8F * source[t] + 0.6F * noise[t]));
  }
  const std::vector<double> a = through(devices::clipper(2), first);
  const std::vector<double> b = through(devices::limiter(), second);
  for (const PriceMethod method : {PriceMethod::kAuto, PriceMethod::kTheorem}) {
    const PriceConfig config{
        .channels = 2, .lags = kLags, .window_frames = kWholeStream, .method = method, .pairs = {{0, 1}}};
    const CrossPrediction found =
        snapshot_of(both, config).predict_pair(0, devices::clipper(2), devices::limiter());
    for (int lag = -kLags; lag <= kLags; ++lag) {
      EXPECT_NEAR(found.rho[kLags + lag], 0.8 * std::pow(0.5, std::abs(lag - int{kDelay})), 0.015) << lag;
      EXPECT_NEAR(found.correlation[kLags + lag], mean_product(a, b, lag), 0.01) << lag;
    }
    const double rise = found.correlation[kLags + 1] - found.correlation[kLags - 1];
    EXPECT_NEAR(found.sensitivity[kLags], rise / (found.rho[kLags + 1] - found.rho[kLags - 1]), 0.05);
  }
}

TEST(Accuracy, VanVleckRecoversAQuantisedInputsCorrelation) {
  std::vector<float> input = gaussian_ar1(0.9, 200'000, 6);
  for (float& x : input)
    x = std::copysign(std::log(std::erfc(std::abs(x) / std::sqrt(2.0F))) / std::sqrt(2.0F), x);
  const std::vector<double> exact(input.begin(), input.end());
  for (const Device& device : {devices::limiter(), devices::quantiser(2, 2)}) {
    const std::vector<double> output = through(device, input);
    const std::vector<double> seen = model_of({output.begin(), output.end()}, {.lags = 4}).correlation();
    const InputCorrelation found =
        SignalModel::standard(StandardMarginal::kLaplace).input_correlation(device, seen);
    for (int lag = 1; lag <= 4; ++lag)
      EXPECT_NEAR(found.correlation[lag], mean_product(exact, exact, lag) / mean_product(exact, exact, 0),
                  0.01);
  }
}

TEST(Accuracy, FewValuesAndSilenceAreKeptExactly) {
  std::vector<float> samples = gaussian_ar1(0.7, 20'000, 8);
  for (float& sample : samples) sample = std::round(sample) * 0.3F;
  samples.insert(samples.begin(), 10'000, 0);
  const std::vector<double> output = through(devices::limiter(), samples);
  const Prediction predicted = model_of(samples, {.lags = 3}).predict(devices::limiter());
  for (int lag = 0; lag <= 3; ++lag)
    EXPECT_NEAR(predicted.autocorrelation[lag], mean_product(output, output, lag), 1e-3);
}

}  // namespace
}  // namespace gaussline::test
