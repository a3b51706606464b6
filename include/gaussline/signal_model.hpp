// Predicts what a device will do to one signal. With h the Gaussianizing map, g the device and a_k the
// Hermite coefficients of g(h^-1(x)), the theorem (the paper's eqs 18 and 19) gives
//
//   E[y(t) y(t + lag)] = sum of a_k^2 rho(lag)^k
//
// and the lag table C, for g fitted as c'B on hat functions B, gives c'C(lag)c plus that series for the rest.
//
// Cost: for a memoryless device, tens of microseconds for `levels` and a millisecond or two for `predict`,
// however long the stream was. A device with memory is run on a few thousand tap vectors.
#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gaussline/devices.hpp"
#include "gaussline/spectrum.hpp"

namespace gaussline {

/// A device with memory sees at most this much of the delay line.
inline constexpr std::size_t kMaxLineTaps = 256;

/// The output as mean + a linear function of the input + distortion, with the distortion as small as can be.
struct OutputLevels {
  /// 0 for IQ, where nothing is taken off.
  double mean = 0;
  /// The mean square.
  double power = 0;
  /// Bussgang's, from the signal to the output, so it includes any drive. With memory, the linear part's rms
  /// gain; for IQ, its size.
  double gain = 0;
  /// For IQ.
  double phase_deg = 0;
  double distortion_power = 0;
  /// The linear part's power over the distortion's. NaN if there is neither.
  double sdr_db = 0;
};

/// Each series is for lags from 0; a device with memory leaves `taps - 1` fewer. For IQ a product is of
/// y(t + lag) and the conjugate of y(t).
struct Response {
  OutputLevels levels;
  /// E[y(t) y(t + lag)], not normalised.
  std::vector<double> autocorrelation;
  /// Empty for a real signal.
  std::vector<double> autocorrelation_imag;
  Spectrum spectrum;
  Spectrum distortion_spectrum;
};

struct Prediction : Response {
  /// Without memory, the autocorrelation's derivative in that lag's rho (eq. 19), or for IQ its size's in
  /// rho's size. At lag 0 it is infinite if the device jumps.
  std::vector<double> sensitivity;
};

/// Derivatives in a correlation between taps (eq. 19).
struct TapSensitivity {
  double mean = 0;
  double power = 0;
};

/// What a device's input must have been.
struct InputCorrelation {
  /// Gaussianized.
  std::vector<double> rho;
  /// The ordinary correlation coefficient.
  std::vector<double> correlation;
};

enum class StandardMarginal { kGaussian, kLaplace, kUniform };

/// It does not change, copies are cheap, and any thread may use it. A method throws std::invalid_argument for
/// a device that does not suit the signal, and std::domain_error if the device's output is not finite.
class SignalModel {
 public:
  /// z = inverse_map(x), where the map rises and x is standard normal with correlations `rho` at lags 1, 2...
  [[nodiscard]] static SignalModel copula(const std::function<double(double)>& inverse_map,
                                          std::span<const double> rho);
  /// The same for a well-known marginal, with mean 0 and variance 1.
  [[nodiscard]] static SignalModel standard(StandardMarginal marginal, std::span<const double> rho = {});
  /// z = inverse_map(|w|) w / |w|, where w is standard complex normal.
  [[nodiscard]] static SignalModel iq_copula(const std::function<double(double)>& inverse_map,
                                             std::span<const std::complex<double>> rho);

  /// The classical assumption: a Gaussian signal with the same mean and autocorrelation.
  [[nodiscard]] SignalModel gaussian() const;
  /// The paper's: the same marginal and rho, without the lag table and the tap vectors.
  [[nodiscard]] SignalModel theorem() const;

  [[nodiscard]] bool is_iq() const noexcept;
  [[nodiscard]] std::size_t lags() const noexcept;
  [[nodiscard]] double mean() const noexcept;
  [[nodiscard]] double variance() const noexcept;
  /// The Gaussianized signal's correlations, from lag 0. They are real for a real signal.
  [[nodiscard]] const std::vector<std::complex<double>>& rho() const noexcept;
  /// How far the taps are from jointly Gaussian once Gaussianized. Below 0.1 the theorem can be trusted;
  /// above 0.2 its spectra cannot. With fewer than about 64,000 frames, chance alone can reach that.
  [[nodiscard]] double copula_misfit() const noexcept;
  [[nodiscard]] Spectrum spectrum() const;

  [[nodiscard]] OutputLevels levels(const Device& device) const;
  [[nodiscard]] Prediction predict(const Device& device) const;

  /// The greatest drive within the range at which the SDR is at least `sdr_db`, if there is one.
  [[nodiscard]] std::optional<double> drive_for_sdr(const Device& device, double sdr_db,
                                                    double least_db = -80, double most_db = 40) const;

  /// In the correlation of taps i and j alone.
  [[nodiscard]] TapSensitivity tap_sensitivity(const Device& device, std::size_t i, std::size_t j) const;
  /// In rho at each lag from 1 to `taps - 1`, which moves all taps that far apart together.
  [[nodiscard]] std::vector<TapSensitivity> lag_sensitivities(const Device& device) const;

  /// Van Vleck's correction: the correlations of an input with this marginal, given those of a monotone
  /// memoryless device's output. The output's are correlation coefficients, with its mean taken off.
  [[nodiscard]] InputCorrelation input_correlation(const Device& device,
                                                   std::span<const double> output_correlation) const;
  /// A real signal's own correlation coefficients, from lag 0.
  [[nodiscard]] std::vector<double> correlation() const;

  /// Internal.
  struct Law;

 private:
  friend class PriceSnapshot;
  explicit SignalModel(Law law);

  std::shared_ptr<const Law> law_;
};

}  // namespace gaussline
