// What the analyser publishes, and predictions are made from.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gaussline/price.hpp"
#include "kernels/kernels.hpp"
#include "price/histogram.hpp"
#include "price/probes.hpp"
#include "price/tap_reservoir.hpp"

namespace gaussline {

/// The samples at one end of the stream, oldest first, and the weight that they have.
struct StreamEnd {
  std::vector<std::complex<float>> samples{};
  double weight = 1;
};

/// Of a real signal, or of an IQ signal's envelope.
struct SignalStatistics {
  std::vector<HistogramCell> cells{};
  Marginal marginal{};
  Knots knots{};
  TapVectors taps{};
  /// The first `lags` samples and the last.
  std::array<StreamEnd, 2> ends{};
};

/// Sums over t of f(a(t)) times the conjugate of g(b(t - lag)). Each lag has a real part and, for IQ, then an
/// imaginary one.
struct LagStatistics {
  /// For each lag, how many terms had neither sample missing.
  std::vector<double> pairs{};
  /// The theorem's: f and g are the Gaussianizing maps.
  std::vector<double> products{};
  /// The theorem's, at lags 1, 2, 4...: kProbes x kProbes sums, each with its parts.
  std::vector<double> probes{};
  /// The lag table: f and g run over the hat functions on the knots, a plane of kKnots x kKnots a part.
  std::vector<float> table{};

  /// Sums laid out as `products` are, each over its lag's pairs; 0 where there are none.
  [[nodiscard]] std::vector<std::complex<double>> means(const std::vector<double>& sums) const {
    const std::size_t parts = sums.size() / pairs.size();
    std::vector<std::complex<double>> result(pairs.size());
    for (std::size_t lag = 0; lag < pairs.size(); ++lag) {
      if (pairs[lag] > 0)
        result[lag] = {sums[lag * parts] / pairs[lag], parts > 1 ? sums[2 * lag + 1] / pairs[lag] : 0};
    }
    return result;
  }
};

struct PriceSnapshot::Statistics {
  PriceConfig config;
  std::uint64_t frames = 0;
  std::vector<SignalStatistics> signals{};
  /// Each signal with itself, then for each pair (a, b) and (b, a).
  std::vector<LagStatistics> links{};
};

inline std::size_t parts_of(const PriceConfig& config) noexcept { return config.complex ? 2 : 1; }
inline bool keeps_table(const PriceConfig& config) noexcept {
  return config.method == PriceMethod::kAuto && config.lags > 0;
}
inline bool keeps_products(const PriceConfig& config) noexcept {
  return config.method == PriceMethod::kTheorem && config.lags > 0;
}

}  // namespace gaussline
