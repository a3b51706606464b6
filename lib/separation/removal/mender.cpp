#include "separation/removal/mender.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/cholesky.hpp"

namespace gaussline {
namespace {

constexpr std::uint32_t kRepeatsWhenStuck = 32;
/// A spike is 4 times as far out as any recent frame, and as an ordinary one.
constexpr double kSpikeOverPeak = 16;
constexpr double kPeakKeptEachFrame = 0.998;
constexpr double kOrdinarySurprise = 8;
constexpr double kShareOfOneSource = 0.99;
/// Keeps the estimates small where the other channels leave them open.
constexpr double kRidge = 1e-9;

}  // namespace

Mender::Mender(std::size_t outputs, std::size_t channels)
    : mixture_(outputs, channels),
      histories_(channels),
      precision_(outputs, channels),
      frame_(1, channels),
      pull_(1, channels),
      factor_(channels, channels),
      estimates_(channels) {
  doubted_.reserve(channels);
  factored_.reserve(channels);
}

void Mender::reset() noexcept {
  mixture_.filters.clear();
  mixture_.patterns.clear();
  std::ranges::fill(mixture_.powers, 0.0);
  std::ranges::fill(mixture_.mean, 0.0);
  expect(mixture_);
  std::ranges::fill(histories_, History{});
  peak_ = 0;
}

void Mender::expect(const Mixture& mixture) noexcept {
  mixture_ = mixture;
  precision_.fit(mixture_);
  factored_.clear();
}

void Mender::mend(Rows<const float> in, std::size_t frames, Rows<float> out) noexcept {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const double least_peak = kOrdinarySurprise + static_cast<double>(histories_.size());
  for (std::size_t c = 0; c < histories_.size(); ++c) std::copy_n(in[c], frames, out[c]);
  for (std::size_t t = 0; t < frames; ++t) {
    take_frame(in, t);
    peak_ = std::max(least_peak, kPeakKeptEachFrame * peak_);
    const double surprise = mend_spike(estimate());
    // One frame that is wild on every channel must not hide the spikes that follow it.
    peak_ = std::max(peak_, std::min(surprise, 100 * peak_));
    for (const std::size_t c : doubted_)
      out[c][t] = static_cast<float>(std::clamp(mixture_.mean[c] + frame_[0][c], -kLargest, kLargest));
  }
}

void Mender::take_frame(Rows<const float> in, std::size_t t) noexcept {
  doubted_.clear();
  std::size_t stuck = 0;
  for (std::size_t c = 0; c < histories_.size(); ++c) {
    const float sample = in[c][t];
    History& history = histories_[c];
    history = {sample, sample == history.last ? std::min(history.repeats + 1, kRepeatsWhenStuck) : 0};
    frame_[0][c] = sample - mixture_.mean[c];
    stuck += history.repeats > 0 ? 1 : 0;
    if (!std::isfinite(sample) || history.repeats == kRepeatsWhenStuck) doubted_.push_back(c);
  }
  // When most channels stand still, so do the sources.
  if (!doubted_.empty() && 2 * stuck > histories_.size())
    std::erase_if(doubted_, [&](std::size_t c) { return std::isfinite(in[c][t]); });
}

double Mender::estimate() noexcept {
  double* const x = frame_[0];
  if (!doubted_.empty()) {
    if (doubted_ != factored_) factor();
    for (const std::size_t c : doubted_) x[c] = 0;
    const std::span<double> estimates(estimates_.data(), doubted_.size());
    for (std::size_t k = 0; k < estimates.size(); ++k)
      estimates[k] = -std::transform_reduce(x, x + histories_.size(), precision_.matrix()[doubted_[k]], 0.0);
    if (solvable_) solve_factored(factor_, estimates);
    for (std::size_t k = 0; k < estimates.size() && solvable_; ++k) x[doubted_[k]] = estimates[k];
  }
  return precision_.apply(x, pull_[0]);
}

void Mender::factor() noexcept {
  factored_ = doubted_;
  for (std::size_t k = 0; k < doubted_.size(); ++k) {
    for (std::size_t j = 0; j <= k; ++j) factor_[k][j] = precision_.matrix()[doubted_[k]][doubted_[j]];
    factor_[k][k] = factor_[k][k] > 0 ? (1 + kRidge) * factor_[k][k] : 1;
  }
  solvable_ = factor_positive(factor_, doubted_.size());
}

double Mender::mend_spike(double surprise) noexcept {
  if (!(surprise > kSpikeOverPeak * peak_) || most_from_one_source() > kShareOfOneSource * surprise)
    return surprise;
  std::size_t worst = 0;
  double most = 0;
  for (std::size_t c = 0; c < histories_.size(); ++c) {
    const double own = precision_.matrix()[c][c];
    if (!(pull_[0][c] * pull_[0][c] > most * own) || std::ranges::find(doubted_, c) != doubted_.end())
      continue;
    most = pull_[0][c] * pull_[0][c] / own;
    worst = c;
  }
  if (!(most > 0)) return surprise;
  const double sample = frame_[0][worst];
  doubted_.push_back(worst);
  const double rest = estimate();
  if (surprise > kSpikeOverPeak * rest) return rest;
  doubted_.pop_back();
  frame_[0][worst] = sample;
  return estimate();
}

double Mender::most_from_one_source() const noexcept {
  double most = 0;
  for (std::size_t i = 0; i < mixture_.powers.size(); ++i) {
    const double y = std::inner_product(frame_[0], frame_[0] + histories_.size(), mixture_.filters[i], 0.0);
    if (mixture_.powers[i] > 0) most = std::max(most, y * y / mixture_.powers[i]);
  }
  return most;
}

void Mender::serialize(Archive& archive) {
  archive(mixture_, peak_);
  for (History& history : histories_) archive(history.last, history.repeats);
  if (archive.loading()) expect(mixture_);
}

}  // namespace gaussline
