#include "separation/curves/straightener.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/copy_block.hpp"
#include "marginal/normal.hpp"
#include "separation/curves/radix_sort.hpp"

namespace gaussline {
namespace {

/// Until then the curves are plain Gaussianizers, made anew each time that the frames double.
constexpr std::uint64_t kFramesBeforeRefining = 2048;
constexpr std::size_t kSortedReadings = 16384;
constexpr std::size_t kVisitsPerStep = 16;
/// The last ticks are left idle, since they share a callback with the hop's end.
constexpr std::size_t kWorkingTicks = kHopFrames / kTickFrames - 2;

/// Old hops drawn for each new one. That tapers off to 1 as the curves settle.
constexpr float kMostVisits = 8;
constexpr float kFullEffortFrames = 8192;
/// The gain is this times a step's share of the age. At 1 a poor start would never be forgotten.
constexpr float kForgetting = 6;
constexpr float kLargestGain = 0.7F;
constexpr float kOldestFrames = 1 << 22;
/// In nats a frame. A step that promises more shows that the sensors have changed, and halves the age.
constexpr double kLargestSteadyPromise = 0.1;

/// A hop whose values span less holds only the noise between sounds, and stays out of the window.
constexpr float kQuietRange = 0.15F;
/// In z: how far the knots may stray from their quantiles.
constexpr double kMostSwelling = 0.5;
constexpr double kMostShrinking = 1.4;
/// Added to the counts, so that chance in the tails does not move the knots.
constexpr double kChanceFrames = 4;

/// A signal that has grown or shrunk past this meets another part of the curve, and learning starts again.
bool in_range(const SensorCurve& curve) {
  return curve.knots < 2 || (spread(curve) > 0.1F && spread(curve) < 3);
}

}  // namespace

Straightener::Straightener(const Plan& plan)
    : revisits_(plan.revisits),
      window_(plan.channels),
      curves_(plan.channels),
      shares_(plan.channels),
      gaussianizers_(plan.channels),
      screen_(plan.channels, kHopFrames),
      joint_(plan.channels),
      hop_(plan.channels),
      sorted_(kSortedReadings),
      spare_(kSortedReadings) {}

void Straightener::reset() noexcept {
  window_.reset();
  screen_.reset();
  order_knots();
  gaussianize();
  credit_ = 0;
}

InputView Straightener::apply(InputView in) noexcept {
  copy_block(in, view_of<float>(hop_.readings, in.frames(), in.channels()));
  return straighten(in.frames());
}

InputView Straightener::straighten(std::size_t frames) noexcept {
  hop_.place(curves_, frames);
  return view_of<float>(hop_.values, frames, curves_.size());
}

InputView Straightener::draw() noexcept {
  window_.draw(hop_.readings);
  return straighten(kHopFrames);
}

void Straightener::tick(std::size_t index, const Unmixer& unmixer) noexcept {
  if (index >= kWorkingTicks) return;
  // So a block of two ticks has one heavy job at most.
  const bool unhurried = index % 2 == 0;
  if (knots_ordered_ && unhurried && placed_ < curves_.size()) place_knots();
  if (knots_ordered_) return;
  const std::size_t ticks_left = kWorkingTicks - index;
  const std::size_t visits = (static_cast<std::size_t>(credit_) + ticks_left / 2) / ticks_left;
  for (std::size_t k = 0; k < visits; ++k) {
    draw();
    visit(unmixer, unhurried && k == 0);
  }
}

bool Straightener::learn(const InputScreen& heard, Unmixer& unmixer, StreamCounts& counts) noexcept {
  const auto quiet = [](const InputScreen::Channel& channel) { return channel.range < kQuietRange; };
  if (unmixer.locked() && patience_ >= kHopFrames && std::ranges::all_of(heard.channels(), quiet)) {
    patience_ -= kHopFrames;
    window_.drop_waiting();
  }
  const std::uint64_t before = window_.taken();
  window_.admit_waiting();
  if (knots_ordered_ && placed_ == curves_.size()) move_knots(unmixer);
  const std::uint64_t new_frames = window_.taken() - before;
  if (new_frames == 0) return false;
  resting_ = resting_ && unmixer.started();
  const bool refining = before >= kFramesBeforeRefining && unmixer.started();
  // The tails fill in as the window does.
  if (std::bit_width(window_.taken()) > std::bit_width(before) &&
      (!refining || before < ReadingWindow::kFrames)) {
    order_knots();
    // So few readings are quickly sorted, and the unmixer cannot start without curves.
    if (before < kFramesBeforeRefining) gaussianize();
  }

  const InputView drawn = draw().slice(0, screen_.room());
  if (!resting_) {
    screen_.stage(drawn);
    screen_.hold(drawn.frames());
    StreamCounts counted_already;
    unmixer.take(screen_, screen_.screen(counted_already), false, counts);
  }

  const bool replaced = unmixer.replaced();
  if (replaced) {
    joint_.restart();
    age_ = std::min(age_, kFullEffortFrames);
  }
  if (refining) refine(unmixer, static_cast<float>(new_frames));
  return replaced;
}

void Straightener::refine(Unmixer& unmixer, float new_frames) noexcept {
  age_ = std::min(age_ + new_frames, kOldestFrames);
  // Visits that the last hop had no time for are dropped.
  credit_ = credit_ - std::floor(credit_) + visits_per_hop() * new_frames / kHopFrames;
  if (knots_ordered_) return;
  if (credit_ >= 1) visit(unmixer, joint_.visits() + 1 < kVisitsPerStep);
  if (joint_.visits() >= kVisitsPerStep && unmixer.started()) step(unmixer);
}

void Straightener::visit(const Unmixer& unmixer, bool unhurried) noexcept {
  --credit_;
  if (unmixer.started()) joint_.measure(hop_, curves_, unmixer.unmixing(), 1 / visits_per_hop(), unhurried);
}

float Straightener::most_visits() const noexcept {
  return std::max(kMostVisits, static_cast<float>(revisits_));
}

float Straightener::visits_per_hop() const noexcept {
  return std::clamp(most_visits() * kFullEffortFrames / (age_ + 1), 1.0F, most_visits());
}

void Straightener::step(Unmixer& unmixer) noexcept {
  Fit fit = Fit::kGood;
  std::size_t varying = 0;
  for (std::size_t c = 0; c < curves_.size(); ++c) {
    fit = std::max(fit, knots_fit(c));
    varying += curves_[c].knots >= 2 ? 1 : 0;
  }
  const float new_frames = static_cast<float>(joint_.visits() * kHopFrames) / visits_per_hop();
  resting_ = fit == Fit::kShrunk;
  patience_ = std::min(patience_ + (resting_ ? -new_frames : new_frames), kOldestFrames);
  // With fewer outputs than channels there is no determinant, and nothing would hold the slopes down.
  const float gain =
      unmixer.rank() == varying && !resting_ ? std::min(kLargestGain, kForgetting * new_frames / age_) : 0;
  unmixer.steer(joint_.take(curves_, gain));
  if (joint_.promise() > kLargestSteadyPromise) age_ = std::max(age_ / 2, std::min(age_, kFullEffortFrames));
  if (fit == Fit::kSwollen || patience_ < 0) order_knots();
}

Straightener::Fit Straightener::knots_fit(std::size_t channel) const noexcept {
  const SensorCurve& curve = curves_[channel];
  const KnotCounts below = joint_.counts_below(channel);
  const double frames = below.back();
  if (curve.knots < 2) return frames == 0 ? Fit::kGood : Fit::kSwollen;
  const auto z = [frames](double count) {
    return normal_quantile((count + kChanceFrames) / (frames + 2 * kChanceFrames));
  };
  Fit fit = Fit::kGood;
  for (std::size_t k = 0; k < curve.knots; k += 2) {
    const double share = shares_[channel][k];
    const double swelling = (z(below[k]) - z(frames * share)) * (share < 0.5 ? 1 : -1);
    if (swelling > kMostSwelling) return Fit::kSwollen;
    if (-swelling > kMostShrinking) fit = Fit::kShrunk;
  }
  return in_range(curve) ? fit : Fit::kSwollen;
}

void Straightener::place_knots() noexcept {
  const std::span<float> readings = window_.readings(placed_, sorted_);
  radix_sort(readings, spare_);
  const SensorCurve& curve = gaussianizers_[placed_] = gaussianizing_curve(readings);
  shares_[placed_] = {};
  for (std::size_t k = 0; k < curve.knots; ++k) {
    const auto ties = std::equal_range(readings.begin(), readings.end(), curve.readings[k]);
    const auto below = (k + 1 < curve.knots ? ties.second : ties.first) - readings.begin();
    shares_[placed_][k] = static_cast<float>(below) / static_cast<float>(readings.size());
  }
  ++placed_;
}

void Straightener::order_knots() noexcept {
  knots_ordered_ = true;
  placed_ = 0;
}

void Straightener::gaussianize() noexcept {
  finish_knots();
  std::ranges::copy(gaussianizers_, curves_.begin());
  age_ = 0;
}

void Straightener::move_knots(Unmixer& unmixer) noexcept {
  if (!unmixer.started()) return gaussianize();
  finish_knots();
  std::ranges::transform(gaussianizers_, curves_, curves_.begin(), reshaped);
  if (std::ranges::all_of(curves_, in_range)) return;
  gaussianize();
  unmixer.reset();
}

void Straightener::finish_knots() noexcept {
  while (placed_ < curves_.size()) place_knots();
  joint_.restart();
  knots_ordered_ = resting_ = false;
  patience_ = 0;
}

void Straightener::serialize(State& state, Archive* scratch) {
  window_.serialize(state["readings"], scratch);
  state["curves"](curves_);
  state["curves"].within(age_, 0, kOldestFrames);
  if (scratch == nullptr) return order_knots();
  Archive& archive = *scratch;
  screen_.serialize(archive, scratch);
  archive(shares_, gaussianizers_, knots_ordered_, joint_, resting_, patience_);
  archive.within(placed_, 0, curves_.size());
  archive.within(credit_, 0, most_visits() + 1);
}

}  // namespace gaussline
