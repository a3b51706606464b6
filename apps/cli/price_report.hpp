// What `gaussline price` found, and the three ways of showing it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gaussline/price.hpp"

namespace gaussline::cli {

struct DriveRow {
  double drive_db = 0;
  OutputLevels predicted{};
  OutputLevels gaussian{};
  std::optional<AdjacentPower> adjacent{};
};

struct BackOff {
  double sdr_db = 0;
  std::optional<double> drive_db{};
  std::optional<double> gaussian_drive_db{};
};

struct SignalReport {
  std::string name;
  SignalModel model;
  Prediction predicted{};
  Prediction gaussian{};
  std::optional<Response> measured{};
  std::vector<TapSensitivity> tap_sensitivities{};
  std::optional<ChannelPlan> plan{};
  std::vector<DriveRow> sweep{};
  std::optional<BackOff> back_off{};
  /// With --invert, this is all that there is besides the model.
  std::optional<InputCorrelation> input{};
};

struct PairReport {
  std::string first;
  std::string second;
  CrossPrediction prediction;
};

struct PriceReport {
  std::string device;
  PriceMethod method = PriceMethod::kAuto;
  double drive_db = 0;
  std::uint64_t frames = 0;
  std::optional<double> rate_hz{};
  std::vector<SignalReport> signals{};
  std::vector<PairReport> pairs{};
};

[[nodiscard]] std::string price_table(const PriceReport& report);
[[nodiscard]] std::string price_json(const PriceReport& report);
[[nodiscard]] std::string price_plot(const PriceReport& report);

}  // namespace gaussline::cli
