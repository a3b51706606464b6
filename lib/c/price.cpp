// Devices, the Price analyser, and its models and predictions.
#include "base/require.hpp"
#include "c/stage.hpp"

struct gaussline_device {
  gaussline::Device value;
};

struct gaussline_model {
  gaussline::SignalModel value;
};

namespace gaussline::c {
namespace {

const Device& device_in(const gaussline_device* device) { return given(device, "the device").value; }
const SignalModel& model_in(const gaussline_model* model) { return given(model, "the model").value; }

PriceConfig settings_of(const gaussline_price_config& config) {
  PriceConfig settings{.channels = config.channels,
                       .method = static_cast<PriceMethod>(config.method),
                       .complex = config.iq,
                       .channel_names = names_in(config)};
  take_setting(settings.lags, config.lags);
  take_setting(settings.window_frames, config.window_frames);
  take_setting(settings.tap_vectors, config.tap_vectors);
  require_within("the number of pairs", config.pair_count, 0, kMaxLagRows);
  const auto channels = array(config.pairs, 2 * config.pair_count, "the array of pairs");
  for (std::size_t i = 0; i < channels.size(); i += 2)
    settings.pairs.push_back({channels[i], channels[i + 1]});
  return settings;
}

void require_ready(const PriceSnapshot& snapshot, std::size_t signal) {
  require_within("the signal", signal, 0, snapshot.signals() - 1);
  if (!snapshot.ready(signal)) throw Refusal(GAUSSLINE_NO_ANSWER, "the signal has had no samples yet");
}

gaussline_levels levels_of(const OutputLevels& levels) {
  return {.mean = levels.mean,
          .power = levels.power,
          .gain = levels.gain,
          .phase_deg = levels.phase_deg,
          .distortion_power = levels.distortion_power,
          .sdr_db = levels.sdr_db};
}

gaussline_series series_of(const std::vector<double>& values) { return {values.data(), values.size()}; }

/// What C sees, and behind it what the series point into.
struct OwnedPrediction : gaussline_prediction {
  explicit OwnedPrediction(Prediction prediction) : gaussline_prediction(), owned(std::move(prediction)) {
    levels = levels_of(owned.levels);
    autocorrelation = series_of(owned.autocorrelation);
    autocorrelation_imag = series_of(owned.autocorrelation_imag);
    sensitivity = series_of(owned.sensitivity);
    frequencies = series_of(owned.spectrum.frequencies);
    spectrum = series_of(owned.spectrum.density);
    distortion_spectrum = series_of(owned.distortion_spectrum.density);
  }

  Prediction owned;
};

}  // namespace

extern "C" {

gaussline_result gaussline_device_parse(const char* text, gaussline_device** device) {
  return create(device, [&] { return parse_device(&given(text, "the text")); });
}

gaussline_result gaussline_device_create(size_t taps, double (*g)(const double* x, void* context),
                                         void* context, gaussline_device** device) {
  return create(device, [&] {
    if (g == nullptr) refuse_null("the function");
    if (taps == 1) return Device::curve([g, context](double x) { return g(&x, context); });
    return Device::on_taps(taps, [g, context](std::span<const double> x) { return g(x.data(), context); });
  });
}

gaussline_result gaussline_device_then(const gaussline_device* first, const gaussline_device* next,
                                       gaussline_device** device) {
  return create(device, [&] { return device_in(first).then(device_in(next)); });
}

gaussline_result gaussline_device_driven(const gaussline_device* plain, double drive_db,
                                         gaussline_device** device) {
  return create(device, [&] { return device_in(plain).driven(drive_db); });
}

void gaussline_device_destroy(gaussline_device* device) { delete device; }

gaussline_result gaussline_price_create(const gaussline_price_config* config, gaussline_stage** stage) {
  return create(stage, [&] { return PriceAnalyser(settings_of(given(config, "the config"))); });
}

gaussline_result gaussline_price_model(const gaussline_stage* stage, size_t signal, gaussline_model** model) {
  return create(model, [&] {
    const PriceSnapshot snapshot = as<PriceAnalyser>(stage).snapshot();
    require_ready(snapshot, signal);
    return snapshot.model(signal);
  });
}

gaussline_result gaussline_price_predict_pair(const gaussline_stage* stage, size_t pair,
                                              const gaussline_device* first, const gaussline_device* second,
                                              double* rho, double* correlation, double* sensitivity,
                                              size_t count) {
  return guarded([&] {
    const PriceAnalyser& analyser = as<PriceAnalyser>(stage);
    require(pair < analyser.config().pairs.size(), "the config has no such pair");
    const PriceSnapshot snapshot = analyser.snapshot();
    for (const std::size_t channel : analyser.config().pairs[pair]) require_ready(snapshot, channel);
    const CrossPrediction cross = snapshot.predict_pair(pair, device_in(first), device_in(second));
    copy_out(cross.rho, rho, count);
    copy_out(cross.correlation, correlation, count);
    copy_out(cross.sensitivity, sensitivity, count);
  });
}

gaussline_result gaussline_model_standard(int marginal, const double* rho, size_t lags,
                                          gaussline_model** model) {
  return create(model, [&] {
    require(marginal >= GAUSSLINE_GAUSSIAN && marginal <= GAUSSLINE_UNIFORM, "unknown marginal");
    return SignalModel::standard(static_cast<StandardMarginal>(marginal), array(rho, lags, "rho"));
  });
}

gaussline_result gaussline_model_gaussian(const gaussline_model* source, gaussline_model** model) {
  return create(model, [&] { return model_in(source).gaussian(); });
}

gaussline_result gaussline_model_theorem(const gaussline_model* source, gaussline_model** model) {
  return create(model, [&] { return model_in(source).theorem(); });
}

void gaussline_model_destroy(gaussline_model* model) { delete model; }

gaussline_result gaussline_model_summarise(const gaussline_model* model, gaussline_model_summary* summary) {
  return guarded([&] {
    const SignalModel& signal = model_in(model);
    given(summary, "the summary") = {.iq = signal.is_iq(),
                                     .lags = signal.lags(),
                                     .mean = signal.mean(),
                                     .variance = signal.variance(),
                                     .copula_misfit = signal.copula_misfit()};
  });
}

gaussline_result gaussline_model_rho(const gaussline_model* model, double* real, double* imag, size_t count) {
  return guarded([&] {
    copy_out(model_in(model).rho(), real, count, [](std::complex<double> rho) { return rho.real(); });
    copy_out(model_in(model).rho(), imag, count, [](std::complex<double> rho) { return rho.imag(); });
  });
}

gaussline_result gaussline_model_levels(const gaussline_model* model, const gaussline_device* device,
                                        gaussline_levels* levels) {
  return guarded([&] {
    given(levels, "the place for the levels") = levels_of(model_in(model).levels(device_in(device)));
  });
}

gaussline_result gaussline_model_predict(const gaussline_model* model, const gaussline_device* device,
                                         const gaussline_prediction** prediction) {
  return guarded([&] {
    given(prediction, "the place for the prediction") = nullptr;
    *prediction = new OwnedPrediction(model_in(model).predict(device_in(device)));
  });
}

gaussline_result gaussline_model_drive_for_sdr(const gaussline_model* model, const gaussline_device* device,
                                               double sdr_db, double* drive_db) {
  return guarded([&] {
    const std::optional<double> drive = model_in(model).drive_for_sdr(device_in(device), sdr_db);
    if (!drive) throw Refusal(GAUSSLINE_NO_ANSWER, "no drive gives that signal-to-distortion ratio");
    given(drive_db, "the place for the drive") = *drive;
  });
}

gaussline_result gaussline_model_lag_sensitivities(const gaussline_model* model,
                                                   const gaussline_device* device, double* of_mean,
                                                   double* of_power, size_t count) {
  return guarded([&] {
    const std::vector<TapSensitivity> by_lag = model_in(model).lag_sensitivities(device_in(device));
    copy_out(by_lag, of_mean, count, &TapSensitivity::mean);
    copy_out(by_lag, of_power, count, &TapSensitivity::power);
  });
}

gaussline_result gaussline_model_input_correlation(const gaussline_model* model,
                                                   const gaussline_device* device, const double* of_output,
                                                   double* of_input, size_t count) {
  return guarded([&] {
    const auto measured = array(of_output, count, "the output's correlation");
    copy_out(model_in(model).input_correlation(device_in(device), measured).correlation, of_input, count);
  });
}

gaussline_result gaussline_prediction_adjacent_power(const gaussline_prediction* prediction, double bandwidth,
                                                     double spacing, double* lower_db, double* upper_db) {
  return guarded([&] {
    const auto& whole = static_cast<const OwnedPrediction&>(given(prediction, "the prediction"));
    const AdjacentPower power = adjacent_power(whole.owned.spectrum, {bandwidth, spacing});
    given(lower_db, "the place for the lower power") = power.lower_db;
    given(upper_db, "the place for the upper power") = power.upper_db;
  });
}

void gaussline_prediction_destroy(const gaussline_prediction* prediction) {
  delete static_cast<const OwnedPrediction*>(prediction);
}
}

}  // namespace gaussline::c
