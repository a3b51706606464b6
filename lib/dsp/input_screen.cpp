#include "dsp/input_screen.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/median.hpp"
#include "kernels/copy_block.hpp"
#include "kernels/kernels.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kFirstHopFrames = 8;
/// A spike is this many times beyond both the channel's recent peak and the bulk of its own hop.
constexpr float kSpikeFactor = 8;
constexpr float kPeakKeptEachHop = 0.99F;
constexpr float kHighestPeakOverReach = 1000;
/// Sums over a hop stay finite below this.
constexpr float kLargestUsableSample = 1e35F;

}  // namespace

InputScreen::InputScreen(std::size_t channels, std::size_t hop_frames)
    : hop_frames_(hop_frames),
      samples_(channels, kHopFrames),
      channels_(channels),
      measured_(channels),
      bad_(hop_frames),
      sorted_(hop_frames) {
  reset();
}

void InputScreen::reset() noexcept {
  std::ranges::fill(channels_, Channel{});
  held_ = 0;
  hop_end_ = std::min(kFirstHopFrames, hop_frames_);
  hops_ = 0;
}

Rows<const float> InputScreen::stage(const InputView& in) noexcept {
  const Rows<float> staged = samples_.from(0, held_);
  copy_block(in, view_of(staged, in.frames(), in.channels()));
  return staged;
}

std::size_t InputScreen::screen(StreamCounts& counts) noexcept {
  if (held_ == 0) return 0;
  std::size_t frames = held_;
  bool suspect = false;
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    if (measure(c, frames)) continue;
    if (!suspect) std::ranges::fill(bad_, 0);
    suspect = true;
    inspect(c, frames, counts);
  }
  if (suspect) frames = drop_bad_frames(frames);

  for (std::size_t c = 0; c < channels_.size() && frames > 0; ++c) {
    if (suspect) measure(c, frames);
    channels_[c] = measured_[c];
    if (channels_[c].range == 0) counts.flat_samples += frames;
    if (hops_ < 16 || hops_ % 16 == 0) watch_quantisation(c, frames);
  }
  held_ = 0;
  if (hops_++ > 0) hop_end_ = std::min(2 * hop_end_, hop_frames_);
  return frames;
}

bool InputScreen::measure(std::size_t channel, std::size_t frames) noexcept {
  const Channel& before = channels_[channel];
  const float first = samples_[channel][0];
  const Deviations found = kernels().deviations(samples_[channel], first, frames);
  const float offset = found.sum / static_cast<float>(frames);
  const float reach = std::max(found.most - offset, offset - found.least);
  Channel& now = measured_[channel];
  now = before;
  now.level = first + offset;
  now.range = found.most - found.least;
  // Silence says nothing about how loud the signal will be when it returns.
  if (reach > 0) now.peak = std::clamp(kPeakKeptEachHop * before.peak, reach, kHighestPeakOverReach * reach);
  return std::abs(now.level) < kLargestUsableSample && reach <= kSpikeFactor * before.peak;
}

void InputScreen::inspect(std::size_t channel, std::size_t frames, StreamCounts& counts) noexcept {
  const std::span<float> x(samples_[channel], frames);
  Channel& state = channels_[channel];
  const auto usable = [](float sample) { return std::abs(sample) < kLargestUsableSample; };
  const std::span<float> present(sorted_.begin(), std::ranges::copy_if(x, sorted_.begin(), usable).out);
  if (2 * present.size() < frames) {
    std::ranges::fill(x, state.level);
    return;
  }
  const float middle = median(present);
  for (float& sample : present) sample = std::abs(sample - middle);
  const float bulk = 3 * order_statistic(present, present.size() - 1 - present.size() / 8);
  const float limit = kSpikeFactor * std::max(state.peak, bulk);
  for (std::size_t t = 0; t < frames; ++t) {
    const float distance = std::abs(x[t] - middle);
    if (usable(x[t]) && distance <= limit) continue;
    bad_[t] = 1;
    if (!usable(x[t])) continue;
    // A pulse that keeps coming back, such as a heartbeat, is soon let through.
    state.peak = limit > 0 ? limit : std::max(state.peak, distance);
    counts.spikes += limit > 0 ? 1 : 0;
  }
}

std::size_t InputScreen::drop_bad_frames(std::size_t frames) noexcept {
  std::size_t kept = 0;
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    float* const x = samples_[c];
    kept = 0;
    for (std::size_t t = 0; t < frames; ++t) {
      x[kept] = x[t];
      kept += 1 - bad_[t];
    }
  }
  return kept;
}

void InputScreen::watch_quantisation(std::size_t channel, std::size_t frames) noexcept {
  Channel& state = channels_[channel];
  const float step = kernels().extent(samples_[channel], frames).step;
  if (!std::isfinite(step)) return;
  if (state.step == 0 || step < 0.99F * state.step) {
    state.step = step;
    state.quantised = false;
  } else if (step < 1.01F * state.step) {
    state.quantised = true;
  }
}

void InputScreen::serialize(Archive& levels, Archive* scratch) {
  if (scratch != nullptr) {
    (*scratch)(hops_);
    scratch->within(hop_end_, 1, hop_frames_);
    scratch->within(held_, 0, hop_end_ - 1);
  }
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    Channel& state = channels_[c];
    levels(state.level, state.range, state.peak, state.step, state.quantised);
    std::span<float> held(samples_[c], held_);
    if (scratch != nullptr) (*scratch)(held);
    if (scratch == nullptr && state.peak > 0) hop_end_ = hop_frames_;
  }
}

}  // namespace gaussline
