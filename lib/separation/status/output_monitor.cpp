#include "separation/status/output_monitor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/input_screen.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// In cycles a hop: dense where sound and biosignals have their power.
constexpr std::array kFrequencies{1, 2, 4, 6, 8, 10, 13, 16, 20, 26, 33, 42, 54, 70, 90, 115};
constexpr std::size_t kBands = kFrequencies.size();
/// Of white noise at unit power, through the Hann window.
constexpr double kBandPower = 1.5 / kHopFrames;
constexpr float kDescribedHops = 16384;
constexpr std::uint64_t kHopsUntilSilent = 64;
/// Once there are this many segments, one hop in eight is enough.
constexpr float kEnoughSegments = 128;
/// Activity is a fainter sign than coherence, so it is measured on every hop until this many output hops have
/// gone by, and then on one in sixteen.
constexpr float kActivityBudget = 1536;

}  // namespace

OutputMonitor::OutputMonitor(std::size_t outputs, bool sound, bool complex)
    : sound_(sound),
      complex_(complex),
      outputs_(outputs),
      envelopes_(outputs),
      activities_(outputs),
      cross_spectra_(outputs * outputs, kBands),
      waves_(2 * kBands, kHopFrames),
      spectra_(outputs, 2 * kBands) {
  waves_.fill([](std::size_t wave, std::size_t t) {
    const double turn = 2 * std::numbers::pi * static_cast<double>(t) / kHopFrames;
    const double phase = turn * kFrequencies[wave % kBands];
    return (1 - std::cos(turn)) * (wave < kBands ? std::cos(phase) : std::sin(phase)) / kHopFrames;
  });
}

void OutputMonitor::reset() noexcept {
  std::ranges::fill(outputs_, Output{});
  hops_ = 0;
  forget_pairs();
}

void OutputMonitor::forget_pairs() noexcept {
  segments_ = 0;
  cross_spectra_.clear();
  envelopes_.reset();
  activities_.reset();
}

void OutputMonitor::observe(const Matrix<float>& y) noexcept {
  ++hops_;
  const double share = 1 / std::min<double>(static_cast<double>(hops_), kDescribedHops);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    Output& output = outputs_[i];
    const std::array<float, 4> sums = kernels().power_sums(y[i], kHopFrames);
    output.quiet_hops = sums[1] / kHopFrames <= 1e-3 * output.moments[1] ? output.quiet_hops + 1 : 0;
    if (sound_) envelopes_.add(i, sums[1]);
    if (silent(i)) continue;
    for (std::size_t k = 0; k < sums.size(); ++k) {
      output.moments[k] += share * (sums[k] / kHopFrames - output.moments[k]);
    }
  }
  if (sound_) envelopes_.end_hop();
  if (segments_ < kEnoughSegments || hops_ % 8 == 0) {
    segments_ = std::min(segments_ + 1, kDescribedHops / 8);
    add_spectra(y, 1 / segments_);
  }
  const bool in_budget = activities_.hops() * static_cast<float>(outputs_.size()) < kActivityBudget;
  if (sound_ && !complex_ && (in_budget || hops_ % 16 == 4)) add_activities(y);
}

void OutputMonitor::add_activities(const Matrix<float>& y) noexcept {
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    activities_.add(i, y[i], static_cast<float>(outputs_[i].moments[0]), static_cast<float>(power(i)),
                    excess_kurtosis(i));
  }
  activities_.end_hop();
}

void OutputMonitor::add_spectra(const Matrix<float>& y, float share) noexcept {
  dots(spectra_, y, waves_);
  const std::size_t size = outputs_.size();
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      const float* const a = spectra_[i];
      const float* const with_real = spectra_[j] + (i >= j ? 0 : kBands);
      const float* const with_imaginary = spectra_[j] + (i >= j ? kBands : 0);
      const float sign = i >= j ? 1 : -1;
      std::array<float, kBands> product;
      for (std::size_t k = 0; k < kBands; ++k) {
        product[k] = a[k] * with_real[k] + sign * a[kBands + k] * with_imaginary[k];
      }
      float* const mean = cross_spectra_[i * size + j];
      for (std::size_t k = 0; k < kBands; ++k) mean[k] += share * (product[k] - mean[k]);
    }
  }
}

bool OutputMonitor::silent(std::size_t output) const noexcept {
  return outputs_[output].quiet_hops >= kHopsUntilSilent;
}

double OutputMonitor::power(std::size_t output) const noexcept {
  const auto& m = outputs_[output].moments;
  return std::max(m[1] - m[0] * m[0], 0.0);
}

double OutputMonitor::skew(std::size_t output) const noexcept {
  const auto& m = outputs_[output].moments;
  const double variance = power(output);
  return variance > 0 ? (m[2] - m[0] * (3 * m[1] - 2 * m[0] * m[0])) / (variance * std::sqrt(variance)) : 0;
}

double OutputMonitor::excess_kurtosis(std::size_t output) const noexcept {
  const auto& m = outputs_[output].moments;
  const double variance = power(output);
  const double fourth = m[3] - m[0] * (4 * m[2] - m[0] * (6 * m[1] - 3 * m[0] * m[0]));
  return variance > 0 ? fourth / (variance * variance) - 3 : 0;
}

double OutputMonitor::dependence(std::size_t i, std::size_t j) const noexcept {
  // In a band where j is 25 dB under its mean level, all that it holds may be a harmless trace of i.
  const double floor = 3e-3 * kBandPower * power(j) + 1e-300;
  double explained = 0;
  double total = 0;
  for (std::size_t k = 0; k < kBands; ++k) {
    const double first = cross(i, j)[k];
    const double second = cross(j, i)[k];
    explained += (first * first + second * second) / (cross(j, j)[k] + floor);
    total += cross(i, i)[k];
  }
  // Unrelated signals have a coherence of 1 / segments on average, and the largest of many is a few times it.
  const double coherence = total > 0 ? std::min(explained / total - 3 / segments_, 1.0) : 0;
  return std::max({coherence, envelopes_.dependence(i, j), activities_.dependence(i, j)});
}

bool OutputMonitor::interchangeable(std::size_t i, std::size_t j) const noexcept {
  // Chance is reckoned as for a narrow band, with only a few independent values a hop.
  const double allowance = 0.1 + 4 / std::sqrt(std::min<double>(static_cast<double>(hops_), kDescribedHops));
  for (const std::size_t output : {i, j}) {
    if (std::abs(excess_kurtosis(output)) > allowance || std::abs(skew(output)) > allowance / 2) return false;
  }
  double ratio = 0;
  double inverse_ratio = 0;
  for (std::size_t k = 0; k < kBands; ++k) {
    ratio += static_cast<double>(cross(i, i)[k]) / cross(j, j)[k] / kBands;
    inverse_ratio += static_cast<double>(cross(j, j)[k]) / cross(i, i)[k] / kBands;
  }
  return !(ratio * inverse_ratio > 1.1 + 6 / segments_);
}

void OutputMonitor::serialize(Archive& kept, Archive* scratch) {
  for (Output& output : outputs_) kept(output.moments);
  std::uint64_t frames = hops_ * kHopFrames;
  kept(frames);
  hops_ = frames / kHopFrames;
  if (scratch == nullptr) return;
  for (Output& output : outputs_) (*scratch)(output.quiet_hops);
  (*scratch)(envelopes_, activities_, segments_, cross_spectra_);
}

}  // namespace gaussline
