#include "separation/learning_window.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/kernels.hpp"

namespace gaussline {
namespace {

/// In the power of the channel's faster part.
constexpr double kWanderForFullCorner = 0.3;

/// The most that the baseline's oscillator turns between corrections, in radians.
constexpr double kLongestTurn = 0.12;
/// A level this many of the hop's ranges from the baseline has jumped. Following it would ring for long.
constexpr double kJumpRanges = 8;
/// But a jump like one seen lately is a source's own, as in a square wave, and is there to be learned from.
constexpr double kLeapKeptEachHop = 0.995;

}  // namespace

LearningWindow::LearningWindow(std::size_t channels, std::size_t hops, double cutoff)
    : highest_corner_(2 * std::numbers::pi * cutoff),
      corner_(highest_corner_),
      run_frames_(std::bit_floor(
          static_cast<std::size_t>(std::clamp(kLongestTurn / corner_, 1.0, 1.0 * kHopFrames)))),
      baselines_(channels),
      ring_(channels, (hops + 1) * kHopFrames) {}

void LearningWindow::reset() noexcept {
  std::ranges::fill(baselines_, Baseline{});
  ring_.clear();
  corner_ = highest_corner_;
  frames_ = stream_frames_ = 0;
}

void LearningWindow::append(const InputScreen& screen, std::size_t frames, std::size_t stride) noexcept {
  const auto& channels = screen.channels();
  if (frames == 0 || std::ranges::all_of(channels, [](const auto& channel) { return channel.range == 0; }))
    return;
  const std::size_t head = frames_ % ring_.columns();
  const std::size_t first = (stride - stream_frames_ % stride) % stride;
  const std::size_t taken = (frames + stride - 1 - first) / stride;
  const std::size_t before_wrap = std::min(taken, ring_.columns() - head);
  const bool direct = before_wrap == frames;
  std::array<float, kHopFrames + kPadding> filtered;
  // A filter that differed between the channels would change the mixture, so all are seated together.
  bool jumped = false;
  for (std::size_t c = 0; c < channels.size(); ++c) jumped = has_jumped(baselines_[c], channels[c]) || jumped;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    const InputScreen::Channel& channel = channels[c];
    Baseline& baseline = baselines_[c];
    const float* const x = screen.samples()[c];
    if (channel.range == 0) {
      baseline = {.level = channel.level};
    } else if (baseline.age == 0 || jumped) {
      baseline = {.level = run_frames_ < frames ? x[0] : channel.level, .leap = baseline.leap};
    }
    subtract(baseline, x, direct ? ring_[c] + head : filtered.data(), frames);
    for (std::size_t k = 0; k < taken && !direct; ++k)
      ring_[c][k < before_wrap ? head + k : k - before_wrap] = filtered[first + k * stride];
    if (channel.range == 0) baseline.age = 0;
  }
  frames_ += taken;
  stream_frames_ += frames;
  if (stream_frames_ % kHopFrames < frames) measure_wander(screen);
}

bool LearningWindow::has_jumped(Baseline& baseline, const InputScreen::Channel& channel) noexcept {
  baseline.leap *= kLeapKeptEachHop;
  const double leap = std::abs(channel.level - baseline.level);
  if (channel.range == 0 || baseline.age == 0 || leap <= kJumpRanges * channel.range) return false;
  const bool familiar = leap <= 3 * baseline.leap;
  baseline.leap = familiar ? std::max(leap, baseline.leap) : leap;
  return !familiar;
}

void LearningWindow::measure_wander(const InputScreen& screen) noexcept {
  const double smoothing = std::min(1.0, highest_corner_ * kHopFrames / 2);
  double worst = 0;
  for (std::size_t c = 0; c < baselines_.size(); ++c) {
    Baseline& b = baselines_[c];
    const double level = screen.channels()[c].level;
    if (b.output_power == 0) b.recent_level = b.usual_level = level;
    const double share = std::max(smoothing / 16, kHopFrames / std::max<double>(b.age, kHopFrames));
    b.recent_level += smoothing * (level - b.recent_level);
    const double wander = b.recent_level - b.usual_level;
    b.usual_level += share * wander;
    b.wander_power += share * (wander * wander - b.wander_power);
    const double peak = screen.channels()[c].range;
    b.output_power += share * (peak * peak / 25 - b.output_power);
    if (b.output_power > 0) worst = std::max(worst, b.wander_power / b.output_power);
  }
  if (stream_frames_ < 2 * kHopFrames) return;
  const double corner = highest_corner_ * std::clamp(worst / kWanderForFullCorner, 0.05, 1.0);
  // The noise in a fast baseline's slope would carry a slower one far off.
  const double slowing = std::min(corner / corner_, 1.0);
  for (Baseline& b : baselines_) b.slope *= slowing * slowing;
  corner_ = corner;
}

void LearningWindow::subtract(Baseline& baseline, const float* x, float* y,
                              std::size_t frames) const noexcept {
  for (std::size_t first = 0; first < frames; first += run_frames_) {
    const auto count = static_cast<int>(std::min(run_frames_, frames - first));
    const auto level = static_cast<float>(baseline.level);
    const auto slope = static_cast<float>(baseline.slope);
    const auto rounding = static_cast<float>(baseline.level - level);
    float* const run = y + first;
    for (int t = 0; t < count; ++t)
      run[t] = (x[first + t] - level) - (rounding + slope * static_cast<float>(t));
    float error = 0;
    if (count >= 32) {
      error = kernels().deviations(run, 0, count).sum;
    } else {
      for (int t = 0; t < count; ++t) error += run[t];
    }
    // A young baseline is the plain mean so far.
    baseline.age += count;
    baseline.level +=
        baseline.slope * count + error * std::max(std::numbers::sqrt2 * corner_, 1 / baseline.age);
    baseline.slope += error * corner_ * corner_;
  }
}

void LearningWindow::copy(std::uint64_t first, std::size_t count, Rows<float> to) const noexcept {
  const std::size_t start = first % ring_.columns();
  const std::size_t before_wrap = std::min(count, ring_.columns() - start);
  for (std::size_t c = 0; c < ring_.rows(); ++c) {
    std::copy_n(ring_[c] + start, before_wrap, to[c]);
    std::copy_n(ring_[c], count - before_wrap, to[c] + before_wrap);
  }
}

void LearningWindow::serialize(Archive& kept, Archive* scratch) {
  kept(frames_, ring_);
  if (scratch == nullptr) return;
  Archive& archive = *scratch;
  archive(corner_, stream_frames_);
  for (Baseline& b : baselines_) {
    archive(b.level, b.slope, b.age, b.leap, b.recent_level, b.usual_level, b.wander_power, b.output_power);
  }
}

}  // namespace gaussline
