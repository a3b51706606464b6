// From the analyser's sums to models: rho, the misfit, and the predictions between channels.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/require.hpp"
#include "price/law.hpp"

namespace gaussline {
namespace {

/// A signal's law before its lags are known, with its probes as the analyser saw them.
struct Probed {
  Probed(const PriceConfig& config, const SignalStatistics& signal)
      : law(Quadrature(signal.cells), config.complex) {
    if (keeps_table(config)) law.basis.emplace(signal.knots, law.marginal);
    for (const double point : law.marginal.points()) {
      const double y = signal.marginal.forward(point);
      const double size = law.iq ? rayleigh_of(y) : 1;
      const auto at_point = law.iq ? envelope_probes(size * size) : real_probes(y);
      for (std::size_t j = 0; j < kProbes; ++j) probes[j].push_back(size * at_point[j]);
    }
    for (std::size_t j = 0; j < kProbes; ++j) {
      if (law.basis) {
        Values missed = probes[j];
        fits[j] = law.basis->take_fit(missed);
        std::ranges::transform(probes[j], missed, probes[j].begin(), std::minus());
      }
      expansions[j] = law.expand(probes[j]);
    }
  }

  [[nodiscard]] PriceCurve curve(std::size_t j, std::size_t k) const {
    return {expansions[j], expansions[k], law.marginal.mean(probes[j], probes[k])};
  }

  /// The lag means of this signal's first probe with another's.
  [[nodiscard]] LagSeries map_means(const LagStatistics& link, const Probed& past) const {
    return law.basis ? table_means(link, fits[0], past.fits[0]) : link.means(link.products);
  }

  /// The first probe's mean square under the marginal, over what the stream gave as the map evolved.
  [[nodiscard]] double calibration(const LagStatistics& own) const {
    const double measured = map_means(own, *this).front().real();
    return measured > 0 ? law.marginal.mean(probes[0], probes[0]) / measured : 0;
  }

  Law law;
  std::array<Values, kProbes> probes;
  std::array<KnotValues, kProbes> fits{};
  std::array<Expansion, kProbes> expansions;
};

// The map is not quite h, least of all where values tie. So rho is not the map's own correlation, but the one
// at which the theorem gives that.
LagSeries rho_from(LagSeries means, double calibration, PriceCurve curve, bool varies) {
  for (std::complex<double>& mean : means) mean = varies ? curve.rho_for(calibration * mean) : 0;
  return means;
}

/// The mean of probe j with probe k, averaged with the other way round, at the lags where it is known.
std::vector<std::pair<std::size_t, std::complex<double>>> probe_means(const Probed& signal,
                                                                      const LagStatistics& link,
                                                                      std::size_t j, std::size_t k) {
  std::vector<std::pair<std::size_t, std::complex<double>>> means;
  if (signal.law.basis) {
    const LagSeries forward = table_means(link, signal.fits[j], signal.fits[k]);
    const LagSeries backward = table_means(link, signal.fits[k], signal.fits[j]);
    for (std::size_t lag = 1; lag < forward.size(); ++lag)
      means.emplace_back(lag, (forward[lag] + backward[lag]) / 2.0);
    return means;
  }
  const std::size_t parts = signal.law.iq ? 2 : 1;
  const double* sums = link.probes.data();
  for (std::size_t lag = 1; lag < link.pairs.size(); lag *= 2, sums += kProbes * kProbes * parts) {
    const auto both_ways = [&](std::size_t part) {
      return part < parts ? sums[(j * kProbes + k) * parts + part] + sums[(k * kProbes + j) * parts + part]
                          : 0;
    };
    means.emplace_back(lag, std::complex(both_ways(0), both_ways(1)) / (2 * link.pairs[lag]));
  }
  return means;
}

double misfit_of(const Probed& signal, const LagStatistics& link) {
  double worst = 0;
  for (std::size_t j = 0; j < kProbes; ++j) {
    for (std::size_t k = 0; k <= j; ++k) {
      PriceCurve expected = signal.curve(j, k);
      for (const auto& [lag, mean] : probe_means(signal, link, j, k)) {
        if (link.pairs[lag] > 0) worst = std::max(worst, std::abs(mean - expected(signal.law.rho[lag])));
      }
    }
  }
  return worst;
}

/// One channel's device, ready for either direction of a pair.
struct PairedOutput {
  PairedOutput(const Law& law, const Device& device) {
    require(device.taps() == 1, "predictions between channels are for devices without memory");
    Decomposition parts = law.decompose(device);
    mean = parts.levels.mean;
    whole = law.expand(parts.output.front());
    if (law.basis) fit = law.basis->take_fit(parts.output.front());
    rest = law.expand(parts.output.front());
  }

  double mean = 0;
  KnotValues fit{};
  Expansion whole;
  /// What the fit misses.
  Expansion rest;
};

/// From the series of a(t) with b(t - lag) and of b(t) with a(t - lag), to one for a(t) with b(t + k).
LagSeries two_sided(const LagSeries& a_later, const LagSeries& b_later) {
  LagSeries joined(a_later.rbegin(), a_later.rend());
  joined.insert(joined.end(), b_later.begin() + 1, b_later.end());
  return joined;
}

void require_ready(const PriceSnapshot& snapshot, std::size_t signal) {
  if (!snapshot.ready(signal))
    throw std::out_of_range("the analyser has no samples of signal " + std::to_string(signal));
}

}  // namespace

std::uint64_t PriceSnapshot::frames() const noexcept { return statistics_->frames; }

std::size_t PriceSnapshot::signals() const noexcept { return statistics_->signals.size(); }

bool PriceSnapshot::ready(std::size_t signal) const noexcept {
  return signal < signals() && !statistics_->signals[signal].cells.empty();
}

SignalModel PriceSnapshot::model(std::size_t signal) const {
  require_ready(*this, signal);
  const PriceConfig& config = statistics_->config;
  if (config.lags == 0) {
    Law law(Quadrature(statistics_->signals[signal].cells), config.complex);
    law.rho = {1};
    return SignalModel(std::move(law));
  }
  const LagStatistics& link = statistics_->links[signal];
  Probed probed(config, statistics_->signals[signal]);
  Law& law = probed.law;
  const bool varies = law.variance > 0;
  law.rho = rho_from(probed.map_means(link, probed), probed.calibration(link), probed.curve(0, 0), varies);
  law.rho.front() = 1;
  if (varies) law.misfit = misfit_of(probed, link);
  law.link = {statistics_, &link};
  law.signal = {statistics_, &statistics_->signals[signal]};
  return SignalModel(std::move(law));
}

CrossPrediction PriceSnapshot::predict_pair(std::size_t pair, const Device& first,
                                            const Device& second) const {
  const auto [a_index, b_index] = statistics_->config.pairs.at(pair);
  require_ready(*this, a_index);
  require_ready(*this, b_index);
  const Probed a(statistics_->config, statistics_->signals[a_index]);
  const Probed b(statistics_->config, statistics_->signals[b_index]);
  const std::vector<LagStatistics>& links = statistics_->links;
  const LagStatistics& a_later = links[signals() + 2 * pair];
  const LagStatistics& b_later = links[signals() + 2 * pair + 1];
  const LagSeries rho =
      rho_from(two_sided(a.map_means(a_later, b), b.map_means(b_later, a)),
               std::sqrt(a.calibration(links[a_index]) * b.calibration(links[b_index])),
               {a.expansions[0], b.expansions[0], std::nullopt}, a.law.variance > 0 && b.law.variance > 0);

  const PairedOutput f(a.law, first);
  const PairedOutput g(b.law, second);
  const LagSeries tabled =
      a.law.basis ? two_sided(table_means(a_later, f.fit, g.fit), table_means(b_later, g.fit, f.fit))
                  : LagSeries(rho.size());
  PriceCurve rest(f.rest, g.rest, std::nullopt);
  PriceCurve whole(f.whole, g.whole, std::nullopt);
  CrossPrediction prediction;
  for (std::size_t k = 0; k < rho.size(); ++k) {
    prediction.rho.push_back(rho[k].real());
    prediction.correlation.push_back(f.mean * g.mean + tabled[k].real() + rest(rho[k].real()));
    prediction.sensitivity.push_back(whole.slope(rho[k].real()));
  }
  return prediction;
}

}  // namespace gaussline
