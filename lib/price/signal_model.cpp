#include "gaussline/signal_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/require.hpp"
#include "price/law.hpp"
#include "price/tap_model.hpp"

namespace gaussline {
namespace {

/// Fine enough not to step over a quantiser's best drive.
constexpr double kDriveSearchStepDb = 1;

Law copula_law(const std::function<double(double)>& inverse_map, LagSeries rho_from_lag_1, bool iq) {
  require_within("lags", rho_from_lag_1.size(), 0, kMaxLags);
  for (const std::complex<double>& rho : rho_from_lag_1)
    require(std::abs(rho) <= 1, "rho must be from -1 to 1");
  Law law(Quadrature([&](double x) { return inverse_map(iq ? rayleigh_of(x) : x); }), iq);
  law.rho = std::move(rho_from_lag_1);
  law.rho.insert(law.rho.begin(), 1);
  return law;
}

LagSeries coefficients_of(const Law& law) { return scaled_to(law.own_second_order().means, 1); }

}  // namespace

SignalModel::SignalModel(Law law) : law_(std::make_shared<const Law>(std::move(law))) {}

SignalModel SignalModel::copula(const std::function<double(double)>& inverse_map,
                                std::span<const double> rho) {
  return SignalModel(copula_law(inverse_map, {rho.begin(), rho.end()}, false));
}

SignalModel SignalModel::standard(StandardMarginal marginal, std::span<const double> rho) {
  return copula(
      [marginal](double x) {
        if (marginal == StandardMarginal::kGaussian) return x;
        const double both_tails = 2 * normal_cdf(-std::abs(x));
        return std::copysign(marginal == StandardMarginal::kLaplace
                                 ? std::log(both_tails) / std::numbers::sqrt2
                                 : (1 - both_tails) * std::numbers::sqrt3,
                             x);
      },
      rho);
}

SignalModel SignalModel::iq_copula(const std::function<double(double)>& inverse_map,
                                   std::span<const std::complex<double>> rho) {
  return SignalModel(copula_law(inverse_map, {rho.begin(), rho.end()}, true));
}

SignalModel SignalModel::gaussian() const {
  LagSeries rho = coefficients_of(*law_);
  rho.erase(rho.begin());
  for (std::complex<double>& value : rho) value /= std::max(1.0, std::abs(value) * (1 + 1e-15));
  const double deviation = std::sqrt(variance());
  return SignalModel(copula_law([&](double x) { return mean() + deviation * x; }, std::move(rho), is_iq()));
}

SignalModel SignalModel::theorem() const {
  Law law = *law_;
  law.basis.reset();
  return SignalModel(std::move(law));
}

bool SignalModel::is_iq() const noexcept { return law_->iq; }
std::size_t SignalModel::lags() const noexcept { return law_->rho.size() - 1; }
double SignalModel::mean() const noexcept { return law_->mean; }
double SignalModel::variance() const noexcept { return law_->variance; }
const std::vector<std::complex<double>>& SignalModel::rho() const noexcept { return law_->rho; }
double SignalModel::copula_misfit() const noexcept { return law_->misfit; }
Spectrum SignalModel::spectrum() const { return law_->own_second_order().spectrum; }

std::vector<double> SignalModel::correlation() const {
  require(!is_iq(), "correlation coefficients are for real signals");
  Values real;
  for (const std::complex<double>& value : coefficients_of(*law_)) real.push_back(value.real());
  return real;
}

OutputLevels SignalModel::levels(const Device& device) const {
  return device.taps() > 1 ? levels_with_memory(*law_, device) : law_->decompose(device).levels;
}

Prediction SignalModel::predict(const Device& device) const {
  return device.taps() > 1 ? predict_with_memory(*law_, device) : law_->predict_memoryless(device);
}

std::optional<double> SignalModel::drive_for_sdr(const Device& device, double sdr_db, double least_db,
                                                 double most_db) const {
  require(least_db <= most_db, "the range of drives must rise");
  const auto reaches = [&](double drive_db) { return levels(device.driven(drive_db)).sdr_db >= sdr_db; };
  double too_much = most_db;
  double enough = most_db;
  while (!reaches(enough)) {
    if (enough == least_db) return std::nullopt;
    too_much = enough;
    enough = std::max(least_db, enough - kDriveSearchStepDb);
  }
  while (too_much - enough > 1e-3) {
    const double middle = (enough + too_much) / 2;
    (reaches(middle) ? enough : too_much) = middle;
  }
  return enough;
}

TapSensitivity SignalModel::tap_sensitivity(const Device& device, std::size_t i, std::size_t j) const {
  require(i != j && std::max(i, j) < device.taps(), "the taps must be two different ones of the device's");
  return sensitivities_with_memory(*law_, device, {TapPairs(1, {i, j})}).front();
}

std::vector<TapSensitivity> SignalModel::lag_sensitivities(const Device& device) const {
  std::vector<TapPairs> directions(device.taps() - 1);
  for (std::size_t i = 0; i < device.taps(); ++i) {
    for (std::size_t j = 0; j < i; ++j) directions[i - j - 1].push_back({i, j});
  }
  return directions.empty() ? std::vector<TapSensitivity>()
                            : sensitivities_with_memory(*law_, device, directions);
}

InputCorrelation SignalModel::input_correlation(const Device& device,
                                                std::span<const double> output_correlation) const {
  require(!is_iq() && device.taps() == 1, "the inverse is for a real signal and a device without memory");
  const Values output = law_->decompose(device).output.front();
  require(output.front() != output.back() &&
              (std::ranges::is_sorted(output) || std::ranges::is_sorted(output, std::greater())),
          "the inverse needs a device whose output only rises or only falls");
  PriceCurve through_device = law_->curve_of(output);
  PriceCurve through_marginal = law_->curve_of(law_->centred);
  InputCorrelation input;
  for (const double coefficient : output_correlation) {
    require(std::isfinite(coefficient), "a correlation must be finite");
    const double rho = coefficient >= 1 ? 1 : through_device.rho_for(coefficient * through_device(1.0));
    input.rho.push_back(rho);
    input.correlation.push_back(through_marginal(rho) / variance());
  }
  return input;
}

}  // namespace gaussline
