#include <nlohmann/json.hpp>

#include "gaussline/measurement.hpp"
#include "price_report.hpp"

namespace gaussline::cli {
namespace {

using PriceJson = nlohmann::ordered_json;

PriceJson json_or_null(const std::optional<double>& value) { return value ? PriceJson(*value) : PriceJson(); }

void put_levels(PriceJson& json, const OutputLevels& levels, bool iq) {
  json["mean"] = levels.mean;
  json["power"] = levels.power;
  json["gain"] = levels.gain;
  if (iq) json["phase_deg"] = levels.phase_deg;
  json["distortion_power"] = levels.distortion_power;
  json["sdr_db"] = levels.sdr_db;
}

void put_adjacent(PriceJson& json, const AdjacentPower& adjacent) {
  json["acpr_lower_db"] = adjacent.lower_db;
  json["acpr_upper_db"] = adjacent.upper_db;
}

std::vector<double> scaled_values(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

void put_response(PriceJson& json, const Response& response, const SignalReport& signal, double rate) {
  put_levels(json, response.levels, signal.model.is_iq());
  if (signal.plan) put_adjacent(json, adjacent_power(response.spectrum, *signal.plan));
  json["autocorrelation"] = response.autocorrelation;
  if (signal.model.is_iq()) json["autocorrelation_imag"] = response.autocorrelation_imag;
  json["spectrum"] = scaled_values(response.spectrum.density, 1 / rate);
  json["distortion_spectrum"] = scaled_values(response.distortion_spectrum.density, 1 / rate);
}

void put_comparison(PriceJson& json, const Response& response, const Response& measured) {
  json["spectrum_error_db"] = spectrum_error_db(response.spectrum, measured.spectrum);
  json["distortion_spectrum_error_db"] =
      spectrum_error_db(response.distortion_spectrum, measured.distortion_spectrum);
}

void put_drives(PriceJson& json, const SignalReport& signal) {
  for (const DriveRow& row : signal.sweep) {
    PriceJson entry;
    entry["drive_db"] = row.drive_db;
    put_levels(entry, row.predicted, signal.model.is_iq());
    if (row.adjacent) put_adjacent(entry, *row.adjacent);
    put_levels(entry["gaussian"], row.gaussian, signal.model.is_iq());
    json["sweep"].push_back(entry);
  }
  if (!signal.back_off) return;
  json["target"]["sdr_db"] = signal.back_off->sdr_db;
  json["target"]["drive_db"] = json_or_null(signal.back_off->drive_db);
  json["target"]["gaussian_drive_db"] = json_or_null(signal.back_off->gaussian_drive_db);
}

PriceJson signal_json(const SignalReport& signal, double rate) {
  PriceJson json;
  json["name"] = signal.name;
  if (signal.input) {
    json["output_correlation"] = signal.model.correlation();
    json["rho"] = signal.input->rho;
    json["input_correlation"] = signal.input->correlation;
    return json;
  }
  json["input_mean"] = signal.model.mean();
  json["input_variance"] = signal.model.variance();
  json["copula_misfit"] = signal.model.lags() > 0 ? PriceJson(signal.model.copula_misfit()) : PriceJson();
  put_response(json, signal.predicted, signal, rate);
  json["frequencies"] = scaled_values(signal.predicted.spectrum.frequencies, rate);
  for (const std::complex<double>& rho : signal.model.rho()) {
    json["rho"].push_back(rho.real());
    if (signal.model.is_iq()) json["rho_imag"].push_back(rho.imag());
  }
  if (!signal.predicted.sensitivity.empty()) json["sensitivity"] = signal.predicted.sensitivity;
  for (const TapSensitivity& sensitivity : signal.tap_sensitivities) {
    json["mean_sensitivity"].push_back(sensitivity.mean);
    json["power_sensitivity"].push_back(sensitivity.power);
  }
  if (signal.plan) {
    json["bandwidth"] = signal.plan->bandwidth * rate;
    json["spacing"] = signal.plan->spacing * rate;
  }
  put_response(json["gaussian"], signal.gaussian, signal, rate);
  if (signal.measured) {
    put_comparison(json["gaussian"], signal.gaussian, *signal.measured);
    put_comparison(json, signal.predicted, *signal.measured);
    put_response(json["measured"], *signal.measured, signal, rate);
  }
  put_drives(json, signal);
  return json;
}

}  // namespace

std::string price_json(const PriceReport& report) {
  const double rate = report.rate_hz.value_or(1);
  PriceJson json;
  json["device"] = report.device;
  json["method"] = report.method == PriceMethod::kAuto ? "auto" : "theorem";
  json["drive_db"] = report.drive_db;
  json["frames"] = report.frames;
  json["rate"] = json_or_null(report.rate_hz);
  json.update(signal_json(report.signals.front(), rate));
  for (const SignalReport& signal : report.signals) {
    if (report.signals.size() > 1) json["channels"].push_back(signal_json(signal, rate));
  }
  for (const PairReport& pair : report.pairs) {
    PriceJson entry;
    entry["names"] = std::vector{pair.first, pair.second};
    entry["rho"] = pair.prediction.rho;
    entry["correlation"] = pair.prediction.correlation;
    entry["sensitivity"] = pair.prediction.sensitivity;
    json["pairs"].push_back(entry);
  }
  return json.dump(2, ' ', false, PriceJson::error_handler_t::replace) + '\n';
}

}  // namespace gaussline::cli
