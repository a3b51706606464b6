// Power spectra, as predictions and measurements both give them.
#pragma once

#include <cstddef>
#include <vector>

namespace gaussline {

/// With `lags` lags, it is what Welch's method gives with a Hann window of `lags + 1` frames. A real signal's
/// mean is left out. Frequencies are in cycles a frame.
struct Spectrum {
  /// Evenly spaced: 0 to 1/2 for a real signal, and -1/2 to 1/2 for IQ.
  std::vector<double> frequencies;
  /// Its integral over those frequencies is the power.
  std::vector<double> density;

  [[nodiscard]] double power_between(double low, double high) const noexcept;
  /// The width of the band about 0 that holds this share of the power.
  [[nodiscard]] double occupied_bandwidth(double share = 0.99) const noexcept;
};

/// A channel centred on 0, and the distance to the centres of its two neighbours.
struct ChannelPlan {
  double bandwidth = 0;
  double spacing = 0;

  /// With a quarter of the width as a guard.
  [[nodiscard]] static ChannelPlan of_width(double width) noexcept { return {width, 1.25 * width}; }
  /// Whether the neighbours are clear of the channel and within the sampled band.
  [[nodiscard]] bool fits() const noexcept;
};

/// Relative to the power in the channel.
struct AdjacentPower {
  double lower_db = 0;
  double upper_db = 0;
};

/// For an IQ signal's spectrum. Throws std::invalid_argument unless the plan fits.
[[nodiscard]] AdjacentPower adjacent_power(const Spectrum& spectrum, const ChannelPlan& plan);

}  // namespace gaussline
