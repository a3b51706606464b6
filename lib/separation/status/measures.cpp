#include "separation/status/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "dsp/input_screen.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// In cycles a hop: dense where sound and biosignals have their power.
constexpr std::array kFrequencies{1, 2, 4, 6, 8, 10, 13, 16, 20, 26, 33, 42, 54, 70, 90, 115};
/// Of a signal's power. In a band or a hop as faint as this, all that it holds may be a harmless trace of the
/// others.
constexpr float kFaint = 3e-3F;
constexpr float kFaintSpectra = 0.1F;
constexpr float kPowerBlockHops = 64;
/// These bring the two measures to one scale, on which 0.1 is about the least that spoils a source.
constexpr float kCoherenceScale = 2;
constexpr float kActivityScale = 33;
/// Learned curves leave a trace of distortion, to which the activity is far more sensitive than it is to a
/// leak.
constexpr float kStraightenedActivityScale = 4;
/// One judgement in this many may find dependence by chance.
constexpr float kChanceOdds = 8;
/// Sources that hardly ever sound together leave nothing to go by.
constexpr float kLeastWeight = 0.1F;

/// Of a signal's power. Its even and odd functions vary less than this only if it has two levels, and then
/// they show nothing but its noise.
constexpr float kFlatEven = 0.015F;
constexpr float kFlatOdd = 0.0015F;

/// Gives a row zero mean and unit variance, or less if its variance is near `flat`.
void standardise_hop(float* row, float flat) {
  const std::array<float, 4> sums = kernels().power_sums(row, kHopFrames);
  const float mean = sums[0] / kHopFrames;
  const float energy = sums[1] - mean * sums[0];
  const float scale =
      energy > 1e-6F * sums[1] ? std::sqrt(kHopFrames * energy) / (energy + kHopFrames * flat) : 0;
  for (std::size_t t = 0; t < kHopFrames; ++t) row[t] = (row[t] - mean) * scale;
}

}  // namespace

OutputMeasures::OutputMeasures(std::size_t signals, bool complex, bool straightened)
    : parts_(complex ? 2 : 1),
      activity_scale_(straightened ? kStraightenedActivityScale : kActivityScale),
      signals_(signals, Signal{Predictor(complex)}),
      cross_spectra_(signals * parts_ * signals * parts_, kBands),
      sums_(2 * signals, 2 * signals),
      squares_(2 * signals, 2 * signals),
      weights_(signals, signals),
      waves_(2 * kBands, kHopFrames),
      spectra_(signals * parts_, 2 * kBands),
      features_(2 * signals, kHopFrames),
      products_(2 * signals, 2 * signals),
      work_(Predictor::kWorkRows, kHopFrames),
      errors_(2, kHopFrames),
      hop_weights_(signals) {
  waves_.fill([](std::size_t wave, std::size_t t) {
    const double turn = 2 * std::numbers::pi * static_cast<double>(t) / kHopFrames;
    const double phase = turn * kFrequencies[wave % kBands];
    return (1 - std::cos(turn)) * (wave < kBands ? std::cos(phase) : std::sin(phase)) / kHopFrames;
  });
}

void OutputMeasures::reset() noexcept {
  std::ranges::fill(signals_, Signal{Predictor(parts_ == 2)});
  cross_spectra_.clear();
  sums_.clear();
  squares_.clear();
  weights_.clear();
}

void OutputMeasures::observe(const Matrix<float>& y, float share) noexcept {
  dots(spectra_, y, waves_);
  for (std::size_t signal = 0; signal < signals_.size(); ++signal) {
    follow_signal(signal, y.from(parts_ * signal, 0), share);
    find_activity(signal, share);
  }
  add_spectra(share);
  add_activities(share);
}

float OutputMeasures::power_of(Rows<const float> rows) const noexcept {
  float sum = 0;
  for (std::size_t part = 0; part < parts_; ++part) sum += kernels().dot(rows[part], rows[part], kHopFrames);
  return sum / static_cast<float>(parts_ * kHopFrames) + 1e-30F;
}

void OutputMeasures::follow_signal(std::size_t signal, Rows<const float> y, float share) noexcept {
  Signal& own = signals_[signal];
  const float power = power_of(y);
  if (own.newer_hops >= kPowerBlockHops) {
    own.energy = std::exchange(own.newer_energy, 0);
    own.hops = std::exchange(own.newer_hops, 0);
  }
  own.energy += power;
  own.newer_energy += power;
  ++own.hops;
  ++own.newer_hops;

  const float scale = 1 / std::sqrt(power + kFaintSpectra * own.power());
  for (std::size_t i = parts_ * signal; i < parts_ * (signal + 1); ++i) {
    for (float& amplitude : spectra_.row(i)) amplitude *= scale;
  }

  const Lags lags = own.predictor.measure(y, work_);
  for (std::size_t part = 0; part < parts_; ++part) {
    for (std::size_t k = 0; k < lags[part].size(); ++k)
      own.lags[part][k] += share * (lags[part][k] - own.lags[part][k]);
  }
  const float floor = kFaint * own.power();
  own.predictor.fit(kFaint / 3 + std::min(floor / power, 1e3F));
  own.predictor.whiten(y, errors_, work_);
  // Every signal would be small together in the frames that have no prediction, so each takes others of its
  // own.
  for (std::size_t part = 0; part < parts_; ++part)
    std::copy_n(errors_[part] + kPadding * (1 + signal % 14), own.predictor.history(), errors_[part]);
  const float error = power_of(errors_);
  hop_weights_[signal] = error / (error + floor * own.predictor.response()[0][0]);
  if (own.last_error > 0)
    own.swelling += share * (std::min(std::abs(std::log(error / own.last_error)), 2.0F) - own.swelling);
  own.last_error = error;
}

void OutputMeasures::find_activity(std::size_t signal, float share) noexcept {
  float* const even = features_[signal];
  float* const odd = features_[signals_.size() + signal];
  float* i = errors_[0];
  float* q = errors_[parts_ - 1];
  // A signal that lies along Q, as BPSK can, leaves only noise in I.
  if (kernels().dot(q, q, kHopFrames) > 2 * kernels().dot(i, i, kHopFrames)) std::swap(i, q);
  for (std::size_t t = 0; t < kHopFrames; ++t) even[t] = std::sqrt(i[t] * i[t] + q[t] * q[t]);
  standardise_hop(even, kFlatEven * kernels().dot(even, even, kHopFrames) / kHopFrames);
  standardise_hop(i, 0);
  const std::array<float, 4> sums = kernels().power_sums(i, kHopFrames);
  Signal& own = signals_[signal];
  own.skew += share * (sums[2] / kHopFrames - own.skew);
  own.excess_kurtosis += share * (sums[3] / kHopFrames - 3 - own.excess_kurtosis);
  kernels().contrast(i, 1, 0, odd, kHopFrames);
  const float slope = kernels().dot(odd, i, kHopFrames) / kHopFrames;
  for (std::size_t t = 0; t < kHopFrames; ++t) odd[t] -= slope * i[t];
  standardise_hop(odd, kFlatOdd);
}

void OutputMeasures::add_spectra(float share) noexcept {
  const std::size_t size = spectra_.rows();
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      const float* const a = spectra_[i];
      const float* const with_real = spectra_[j] + (i >= j ? 0 : kBands);
      const float* const with_imaginary = spectra_[j] + (i >= j ? kBands : 0);
      const float sign = i >= j ? 1 : -1;
      std::array<float, kBands> product;
      for (std::size_t k = 0; k < kBands; ++k)
        product[k] = a[k] * with_real[k] + sign * a[kBands + k] * with_imaginary[k];
      float* const mean = cross_spectra_[i * size + j];
      for (std::size_t k = 0; k < kBands; ++k) mean[k] += share * (product[k] - mean[k]);
    }
  }
}

void OutputMeasures::add_activities(float share) noexcept {
  const std::size_t size = signals_.size();
  products_.clear();
  products<float>().add_dots(products_, features_, features_, 2 * size, kHopFrames, 2 * size, true);
  for (std::size_t i = 0; i < 2 * size; ++i) {
    const float own = hop_weights_[i % size] / kHopFrames;
    for (std::size_t first = 0; first < i; first += size) {
      float* const sums = sums_[i] + first;
      float* const squares = squares_[i] + first;
      const float* const products = products_[i] + first;
      for (std::size_t j = 0; j < std::min(size, i - first); ++j) {
        const float weighted = own * hop_weights_[j] * products[j];
        sums[j] += share * (weighted - sums[j]);
        squares[j] += share * (weighted * weighted - squares[j]);
      }
    }
  }
  weights_.fill([&](std::size_t i, std::size_t j) {
    return weights_[i][j] + share * (hop_weights_[i] * hop_weights_[j] - weights_[i][j]);
  });
}

float OutputMeasures::coherence(std::size_t signal, std::size_t other) const noexcept {
  std::array<float, kBands> explained{};
  std::array<float, kBands> explainer{};
  float total = 0;
  for (std::size_t p = 0; p < parts_; ++p) {
    const std::size_t i = parts_ * signal + p;
    total = std::accumulate(cross(i, i), cross(i, i) + kBands, total);
    const std::size_t own = parts_ * other + p;
    std::transform(explainer.begin(), explainer.end(), cross(own, own), explainer.begin(), std::plus());
    for (std::size_t j = parts_ * other; j < parts_ * (other + 1); ++j) {
      for (std::size_t k = 0; k < kBands; ++k)
        explained[k] += cross(i, j)[k] * cross(i, j)[k] + cross(j, i)[k] * cross(j, i)[k];
    }
  }
  const float floor = kFaint * std::reduce(explainer.begin(), explainer.end()) / kBands + 1e-30F;
  for (std::size_t k = 0; k < kBands; ++k) explained[k] /= explainer[k] + floor;
  return total > 0 ? static_cast<float>(parts_) * std::reduce(explained.begin(), explained.end()) / total : 0;
}

float OutputMeasures::dependence(std::size_t signal, std::size_t other, float hops) const noexcept {
  const std::size_t size = signals_.size();
  const float log_odds = std::log(kChanceOdds * static_cast<float>(size - 1));
  // Unrelated signals have a coherence of 1 / hops on average, with an exponential tail.
  float most = kCoherenceScale * (coherence(signal, other) - (static_cast<float>(parts_) + log_odds) / hops);
  // Few hops give a poor idea of the standard error itself.
  const float errors = std::sqrt(2 * log_odds) + 16 / (hops + 16);
  for (const std::size_t a : {signal, size + signal}) {
    for (const std::size_t b : {other, size + other}) {
      const auto [j, i] = std::minmax(a, b);
      const float beyond_chance = std::abs(sums_[i][j]) - errors * std::sqrt(squares_[i][j] / hops);
      most = std::max(most, activity_scale_ * beyond_chance / (weights_[signal][other] + kLeastWeight));
    }
  }
  return std::clamp(most, 0.0F, 1.0F);
}

}  // namespace gaussline
