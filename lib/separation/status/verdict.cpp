#include "separation/status/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// Once there have been enough to go by. Until then every hop is looked at.
constexpr double kLooksASecond = 16;
constexpr float kRememberedLooks = 128;
constexpr std::uint64_t kLooksAJudgement = 4;
constexpr std::uint64_t kFewestLooks = 8;
constexpr std::uint64_t kMostPatience = 128;
constexpr float kMostDependence = 0.1F;
/// A verdict of "separated" stands until a measure is this much past its limit, so that it does not flicker.
constexpr float kHysteresis = 1.4F;
/// Of the power at the input.
constexpr double kLoudestNoise = 0.01;
/// A source can spoil another in full if it has as much power, or this share of all the power.
constexpr double kHarmfulShare = 0.22;
/// From hop to hop, Gaussian noise swells by about 0.1.
constexpr float kSteadySwelling = 0.2F;

}  // namespace

Verdict::Verdict(const Plan& plan, Model model)
    : parts_(plan.complex ? 2 : 1),
      hops_between_looks_(
          static_cast<std::size_t>(std::min(plan.rate_hz / kLooksASecond / kHopFrames, 64.0))),
      window_(plan.channels, 1, plan.highpass_cycles),
      measures_(plan.outputs / parts_, plan.complex, model == Model::kPostNonlinear),
      separated_(plan.outputs),
      dependences_(plan.outputs),
      outputs_(plan.outputs, kHopFrames),
      shares_(plan.outputs / parts_) {
  reset();
}

void Verdict::reset() noexcept {
  window_.reset();
  laps_ = {};
  expect_another_stream();
}

void Verdict::expect_another_stream() noexcept {
  looks_ = 0;
  patience_ = kFewestLooks;
  forget();
}

void Verdict::forget() noexcept {
  // Few looks cannot show much dependence. So where matrices keep replacing one another, or the last one was
  // found wanting, the next must last about as long before it is believed.
  if (looks_ >= kFewestLooks) {
    const std::uint64_t wanted =
        std::max(whole_ ? 0 : looks_, looks_ < 8 * patience_ + 64 ? 2 * patience_ : 0);
    patience_ = std::clamp(wanted, kFewestLooks, kMostPatience);
  }
  measure_afresh();
  std::ranges::fill(separated_, 0);
  std::ranges::fill(dependences_, std::numeric_limits<float>::quiet_NaN());
  whole_ = false;
}

void Verdict::measure_afresh() noexcept {
  measures_.reset();
  window_.drop_unfinished_hop();
  looks_ = resting_hops_ = 0;
}

bool Verdict::wants_hop() noexcept {
  if (resting_hops_ == 0) return true;
  --resting_hops_;
  return false;
}

bool Verdict::observe(const InputScreen& screen, std::size_t frames, const Unmixer& unmixer) noexcept {
  const std::uint64_t hop = window_.hops();
  window_.append(screen, frames, unmixer.stride());
  if (window_.hops() == hop || !unmixer.started()) return false;
  multiply(outputs_, unmixer.unmixing().filters(), window_.hop(hop));
  for (std::size_t i = 0; i < outputs_.rows(); ++i) {
    // Outputs are learned at about unit power, and the sums must stay within a float.
    if (kernels().dot(outputs_[i], outputs_[i], kHopFrames) < 1e16F) continue;
    forget();
    return false;
  }
  ++looks_;
  measures_.observe(outputs_,
                    1 / std::min(1 + kMemoryGrowth * static_cast<float>(looks_ - 1), kRememberedLooks));
  if (static_cast<float>(looks_) >= kRememberedLooks)
    resting_hops_ = hops_between_looks_ - std::min(hops_between_looks_, unmixer.stride());
  // Joined to the next look's frames, these would make a click that all the outputs share.
  if (resting_hops_ > 0) window_.drop_unfinished_hop();
  if (looks_ < kFewestLooks || looks_ % kLooksAJudgement != 0) return false;
  judge(unmixer);
  return true;
}

float Verdict::evidence_hops() const noexcept {
  // A running mean is as steady as a plain one of twice its memory.
  const float hops = std::min(static_cast<float>(looks_), 2 * kRememberedLooks);
  const auto distinct = static_cast<float>(laps_.distinct_frames()) / kHopFrames;
  return distinct > 0 ? std::clamp(distinct, 1.0F, hops) : hops;
}

float Verdict::chance() const noexcept {
  // Among many channels, a matrix finds some shape in any frames that it is fitted to.
  const auto learned = static_cast<float>(laps_.distinct_frames());
  const float fitted = learned > 0 ? static_cast<float>(outputs_.rows()) / learned : 0;
  return std::sqrt(1 / (evidence_hops() * kHopFrames) + fitted / 8);
}

// The standard errors are sqrt(24 / frames) for the kurtosis, and half that for the skew.
bool Verdict::gaussian(std::size_t signal) const noexcept {
  const OutputMeasures::Signal& own = measures_[signal];
  const float allowance = (0.15F + 25 * chance()) / (separated_[parts_ * signal] != 0 ? kHysteresis : 1);
  return std::abs(own.excess_kurtosis) < allowance && std::abs(own.skew) < allowance / 2 &&
         own.swelling < kSteadySwelling + allowance / 4;
}

bool Verdict::alike(const Lags& a, const Lags& b) const noexcept {
  float distance = 0;
  float redundancy = 0;
  for (std::size_t part = 0; part < parts_; ++part) {
    for (std::size_t k = 0; k < a[part].size(); ++k) {
      distance += (a[part][k] - b[part][k]) * (a[part][k] - b[part][k]);
      redundancy += a[part][k] * a[part][k] + b[part][k] * b[part][k];
    }
  }
  return distance < 0.01F + 60 * redundancy * chance() * chance();
}

void Verdict::weigh_signals(const Unmixer& unmixer) noexcept {
  for (std::size_t a = 0; a < shares_.size(); ++a)
    shares_[a] = measures_[a].power() * std::pow(unmixer.unmixing().pattern_length(parts_ * a), 2);
  const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  for (double& share : shares_) share = total > 0 ? share / total : 0;
}

float Verdict::dependence_of(std::size_t signal) const noexcept {
  float most = std::numeric_limits<float>::quiet_NaN();
  for (std::size_t other = 0; other < shares_.size(); ++other) {
    if (other == signal || shares_[other] == 0) continue;
    // What a strong source shares with a far weaker one is that one's loss.
    const auto harm =
        static_cast<float>(std::min(shares_[other] / std::min(shares_[signal], kHarmfulShare), 1.0));
    most = std::fmax(most, harm * harm * measures_.dependence(signal, other, evidence_hops()));
  }
  return most;
}

void Verdict::judge(const Unmixer& unmixer) noexcept {
  weigh_signals(unmixer);
  const auto level = [&](std::size_t a) { return measures_[a].power() / unmixer.powers()[parts_ * a]; };
  float loudest = 0;
  for (std::size_t a = 0; a < shares_.size(); ++a) loudest = std::max(loudest, shares_[a] > 0 ? level(a) : 0);
  std::size_t sources = 0;
  whole_ = true;
  for (std::size_t a = 0; a < shares_.size(); ++a) {
    // One whose source has stopped holds nothing to judge it by.
    if (shares_[a] == 0 || level(a) < 1e-3F * loudest) continue;
    const Lags& lags = measures_[a].lags;
    bool open = false;
    for (std::size_t b = 0; b < shares_.size() && gaussian(a); ++b)
      open = open || (b != a && shares_[b] > 0 && gaussian(b) && alike(lags, measures_[b].lags));
    const bool noise = shares_[a] < kLoudestNoise && gaussian(a) && alike(lags, {Taps{1}});
    const float dependence = dependence_of(a);
    const bool was = separated_[parts_ * a] != 0;
    const bool separated = (was || looks_ >= patience_) && !open && !noise &&
                           dependence < kMostDependence * (was ? kHysteresis : 1);
    std::fill_n(&separated_[parts_ * a], parts_, separated ? 1 : 0);
    std::fill_n(&dependences_[parts_ * a], parts_, dependence);
    sources += separated ? 1 : 0;
    whole_ = whole_ && (separated || noise);
  }
  whole_ = whole_ && sources >= 2;
}

void Verdict::serialize(Archive& archive) {
  window_.serialize(archive, &archive);
  archive(laps_, measures_, looks_, patience_, separated_, dependences_, whole_);
  archive.within(resting_hops_, 0, hops_between_looks_);
}

}  // namespace gaussline
