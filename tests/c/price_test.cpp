#include <array>
#include <cmath>
#include <numbers>

#include "c/handles.hpp"
#include "gaussline/price.hpp"

namespace gaussline::test {
namespace {

Owned<gaussline_device> device_of(const char* text) {
  return owned(gaussline_device_destroy, gaussline_device_parse, text);
}

Owned<gaussline_model> model_of(auto make, auto... arguments) {
  return owned(gaussline_model_destroy, make, arguments...);
}

Owned<const gaussline_prediction> prediction_of(const Owned<gaussline_model>& model,
                                                const Owned<gaussline_device>& device) {
  return owned(gaussline_prediction_destroy, gaussline_model_predict, model.get(), device.get());
}

std::vector<double> values_of(gaussline_series series) {
  return {series.values, series.values + series.count};
}

void expect_same_prediction(const gaussline_prediction& c, const Prediction& cpp) {
  const OutputLevels& levels = cpp.levels;
  EXPECT_THAT(c.levels, testing::FieldsAre(levels.mean, levels.power, levels.gain, levels.phase_deg,
                                           levels.distortion_power, levels.sdr_db));
  EXPECT_EQ(values_of(c.autocorrelation), cpp.autocorrelation);
  EXPECT_EQ(values_of(c.autocorrelation_imag), cpp.autocorrelation_imag);
  EXPECT_EQ(values_of(c.sensitivity), cpp.sensitivity);
  EXPECT_EQ(values_of(c.frequencies), cpp.spectrum.frequencies);
  EXPECT_EQ(values_of(c.spectrum), cpp.spectrum.density);
  EXPECT_EQ(values_of(c.distortion_spectrum), cpp.distortion_spectrum.density);
}

TEST(C, PredictsAsTheLibraryDoes) {
  const std::array<std::size_t, 2> pair{0, 3};
  const auto c =
      stage_of(gaussline_price_create, {.channels = 4, .lags = 4, .pairs = pair.data(), .pair_count = 1});
  PriceAnalyser cpp({.channels = 4, .lags = 4, .pairs = {pair}});
  through_planes(c, four_mixed());
  through(cpp, four_mixed());
  const auto model = model_of(gaussline_price_model, c.get(), 1);
  const SignalModel wanted = cpp.snapshot().model(1);
  const auto clip = device_of("clip:0.5");
  const Device clipper = devices::clipper(0.5);

  gaussline_model_summary summary{};
  EXPECT_OK(gaussline_model_summarise(model.get(), &summary));
  EXPECT_THAT(summary,
              testing::FieldsAre(false, 4, wanted.mean(), wanted.variance(), wanted.copula_misfit()));
  expect_same_prediction(*prediction_of(model, clip), wanted.predict(clipper));
  expect_same_prediction(*prediction_of(model_of(gaussline_model_gaussian, model.get()), clip),
                         wanted.gaussian().predict(clipper));
  expect_same_prediction(*prediction_of(model_of(gaussline_model_theorem, model.get()), clip),
                         wanted.theorem().predict(clipper));
  double drive_db = 0;
  EXPECT_OK(gaussline_model_drive_for_sdr(model.get(), clip.get(), 30, &drive_db));
  EXPECT_EQ(drive_db, wanted.drive_for_sdr(clipper, 30));

  std::vector<double> rho(9);
  std::vector<double> correlation(9);
  const CrossPrediction cross = cpp.snapshot().predict_pair(0, clipper, devices::limiter());
  EXPECT_EQ(filled(9, gaussline_price_predict_pair, c.get(), 0, clip.get(), device_of("sign").get(),
                   rho.data(), correlation.data()),
            cross.sensitivity);
  EXPECT_EQ(rho, cross.rho);
  EXPECT_EQ(correlation, cross.correlation);
}

TEST(C, PredictsForIq) {
  const auto c = stage_of(gaussline_price_create, {.channels = 4, .lags = 32, .iq = true});
  PriceAnalyser cpp({.channels = 4, .lags = 32, .complex = true});
  through_planes(c, four_mixed());
  through(cpp, four_mixed());
  const auto model = model_of(gaussline_price_model, c.get(), 0);
  const auto prediction = prediction_of(model, device_of("saleh"));
  const Prediction wanted = cpp.snapshot().model(0).predict(devices::saleh());
  expect_same_prediction(*prediction, wanted);
  AdjacentPower power;
  EXPECT_OK(
      gaussline_prediction_adjacent_power(prediction.get(), 0.2, 0.3, &power.lower_db, &power.upper_db));
  const AdjacentPower wanted_power = adjacent_power(wanted.spectrum, {0.2, 0.3});
  EXPECT_THAT(power, testing::FieldsAre(wanted_power.lower_db, wanted_power.upper_db));
  std::vector<double> real(33);
  const double imag = filled(33, gaussline_model_rho, model.get(), real.data())[1];
  EXPECT_EQ(std::complex(real[1], imag), cpp.snapshot().model(0).rho()[1]);
}

TEST(C, CallbackDevicesMeetClosedForms) {
  const double rho = 0.5;
  const auto model = model_of(gaussline_model_standard, GAUSSLINE_GAUSSIAN, &rho, 1);
  double weight = 3;
  const auto square = [](const double* x, void* context) {
    return *static_cast<double*>(context) * x[0] * x[0];
  };
  const auto squarer = owned(gaussline_device_destroy, gaussline_device_create, 1, +square, &weight);
  const auto driven = owned(gaussline_device_destroy, gaussline_device_driven, squarer.get(), 20);
  const auto chain =
      owned(gaussline_device_destroy, gaussline_device_then, driven.get(), device_of("poly:1,2").get());
  gaussline_levels levels{};
  EXPECT_OK(gaussline_model_levels(model.get(), chain.get(), &levels));
  EXPECT_NEAR(levels.mean, 1 + 2 * 3 * 100, 0.01);

  const auto product = [](const double* x, void* /*context*/) { return x[0] * x[1]; };
  const auto multiplier = owned(gaussline_device_destroy, gaussline_device_create, 2, +product, nullptr);
  double of_mean = 0;
  const double of_power =
      filled(1, gaussline_model_lag_sensitivities, model.get(), multiplier.get(), &of_mean)[0];
  EXPECT_NEAR(of_mean, 1, 0.02);
  EXPECT_NEAR(of_power, 4 * rho, 0.1);

  const double of_signs = 2 / std::numbers::pi * std::asin(rho);
  EXPECT_NEAR(
      filled(1, gaussline_model_input_correlation, model.get(), device_of("sign").get(), &of_signs)[0], rho,
      1e-3);
}

TEST(C, RefusesBadPredictions) {
  const auto stage = stage_of(gaussline_price_create, {.channels = 1});
  gaussline_model* no_model = nullptr;
  expect_failure(gaussline_price_model(stage.get(), 0, &no_model), GAUSSLINE_NO_ANSWER, "no samples yet");
  expect_failure(gaussline_price_model(stage.get(), 1, &no_model), GAUSSLINE_BAD_ARGUMENT, "the signal");
  expect_failure(gaussline_price_predict_pair(stage.get(), 0, nullptr, nullptr, nullptr, nullptr, nullptr, 0),
                 GAUSSLINE_BAD_ARGUMENT, "no such pair");
  expect_failure(gaussline_model_standard(3, nullptr, 0, &no_model), GAUSSLINE_BAD_ARGUMENT, "marginal");
  gaussline_device* no_device = nullptr;
  expect_failure(gaussline_device_parse("wobble", &no_device), GAUSSLINE_BAD_ARGUMENT, "wobble");
  expect_failure(gaussline_device_parse(std::string(9000, 'x').c_str(), &no_device), GAUSSLINE_BAD_ARGUMENT,
                 "xx");
  expect_failure(gaussline_device_parse(nullptr, &no_device), GAUSSLINE_NULL_POINTER, "the text");
  expect_failure(gaussline_device_create(1, nullptr, nullptr, &no_device), GAUSSLINE_NULL_POINTER,
                 "function");

  const auto model = model_of(gaussline_model_standard, GAUSSLINE_LAPLACE, nullptr, 0);
  gaussline_levels levels{};
  expect_failure(gaussline_model_levels(model.get(), nullptr, &levels), GAUSSLINE_NULL_POINTER, "the device");
  expect_failure(gaussline_model_levels(nullptr, device_of("abs").get(), &levels), GAUSSLINE_NULL_POINTER,
                 "model");
  const auto levels_through = [&](double (*g)(const double*, void*)) {
    const auto device = owned(gaussline_device_destroy, gaussline_device_create, 1, g, nullptr);
    return gaussline_model_levels(model.get(), device.get(), &levels);
  };
  EXPECT_EQ(levels_through([](const double* x, void*) { return std::log(*x); }), GAUSSLINE_NO_ANSWER);
  EXPECT_EQ(levels_through([](const double*, void*) -> double { throw 1; }), GAUSSLINE_INTERNAL_ERROR);
}

}  // namespace
}  // namespace gaussline::test
