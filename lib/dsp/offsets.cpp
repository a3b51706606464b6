#include "dsp/offsets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/even_sample.hpp"
#include "base/median.hpp"

namespace gaussline {
namespace {

/// In median deviations. A smaller offset costs a float at most 8 of its 24 bits.
constexpr double kLargeOffset = 256;
/// Later a move costs what has been learned, so it waits until only 9 bits are left.
constexpr double kLeap = 32768;
constexpr std::size_t kFramesBetweenLooks = 16;
constexpr std::size_t kTableFrames = 512;
constexpr std::int32_t kWatchRevision = 1;

struct Level {
  double median = 0;
  double deviation = 0;

  /// With this offset taken off, the rest would be lost in it.
  [[nodiscard]] bool far_from(double offset, double deviations) const {
    return std::abs(median - offset) > deviations * deviation;
  }
};

Level level_of(std::span<double> values) {
  values = {values.begin(),
            std::remove_if(values.begin(), values.end(), [](double x) { return !std::isfinite(x); })};
  if (values.empty()) return {};
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  values = {values.begin(),
            std::remove(values.begin(), values.end(), 0.0)};  // Ties say nothing of the steps.
  return {middle, values.empty() ? 0 : median(values)};
}

}  // namespace

double large_offset(std::span<double> values) noexcept {
  Level level = level_of(values);
  // Of a constant's steps nothing is known, but it may well be a count.
  if (level.deviation == 0) level.deviation = 1;
  return level.far_from(0, kLargeOffset) ? level.median : 0;
}

void Offsets::reset() noexcept {
  std::ranges::fill(values_, 0.0);
  std::ranges::fill(watches_, Watch{});
  first_count_ = varied_frames_ = wait_ = 0;
  due_ = any_ = fixed_ = false;
}

void Offsets::fix() noexcept {
  if (fixed_) return;
  for (Watch& watch : watches_) watch.reach = std::numeric_limits<double>::infinity();
  fixed_ = true;
}

void Offsets::choose(DoubleInputView table) noexcept {
  std::array<double, kTableFrames> room;
  for (std::size_t c = 0; c < values_.size(); ++c) {
    const auto value = [&](std::size_t t) { return table(t, c); };
    values_[c] = watches_[c].next = large_offset(even_sample<double>(table.frames(), value, room));
  }
  fix();
  take_stock();
}

std::size_t Offsets::watch(DoubleInputView in) noexcept {
  if (fixed_) return in.frames();
  std::size_t t = wait_;
  while (t < in.frames() && !due_) {
    bool unsettled = false;
    bool varied = false;
    for (std::size_t c = 0; c < values_.size(); ++c) {
      unsettled = look(watches_[c], in(t, c)) || unsettled;
      varied = varied || watches_[c].reach > 0;
      due_ = due_ || watches_[c].next != values_[c];
    }
    if (first_count_ < kOpeningFrames) {
      for (std::size_t c = 0; c < values_.size(); ++c) first_[first_count_ * values_.size() + c] = in(t, c);
      ++first_count_;
    }
    if (opening() && (unsettled || varied)) ++varied_frames_;
    t += unsettled || opening() ? 1 : kFramesBetweenLooks;
  }
  const std::size_t frames = std::min(t, in.frames());
  wait_ = t - frames;
  return frames;
}

bool Offsets::look(Watch& watch, double sample) const noexcept {
  if (!std::isfinite(sample)) return false;
  const bool near_anchor = kLeap * std::abs(sample - watch.anchor) < std::abs(sample - watch.next);
  const bool settled =
      near_anchor && (watch.changes > 0 || sample != watch.anchor) && std::isfinite(watch.reach);
  if (!near_anchor) watch.anchor = sample;
  if (const double distance = std::abs(sample - watch.level); distance < kLeap * watch.reach && !settled) {
    watch.reach = std::max(watch.reach, distance);
    watch.frames += opening() ? 1 : kFramesBetweenLooks;
    watch.changes = 0;
    return false;
  }
  const std::size_t size = watch.recent.size();
  if (watch.changes > 0 && sample == watch.recent[(watch.changes - 1) % size]) return false;
  watch.recent[watch.changes++ % size] = sample;
  if (watch.changes < std::max<std::uint64_t>(size, watch.frames)) return true;
  auto recent = watch.recent;
  const Level level = level_of(recent);
  const auto exact = [&](double x) { return static_cast<float>(x - watch.next) == x - watch.next; };
  // A count that seldom steps shows its level late, but loses nothing as a float.
  if (opening() ? level.far_from(watch.next, kLargeOffset)
                : level.far_from(watch.next, kLeap) && !std::ranges::all_of(watch.recent, exact))
    watch.next = level.far_from(0, kLargeOffset) ? level.median : 0;
  watch = {.level = level.median,
           .reach = level.deviation,
           .frames = watch.frames + watch.changes,
           .anchor = watch.anchor,
           .next = watch.next};
  return true;
}

bool Offsets::move() noexcept {
  if (!std::exchange(due_, false)) return false;
  std::ranges::transform(watches_, values_.begin(), &Watch::next);
  take_stock();
  for (std::size_t i = 0; i < first_count_ * values_.size(); ++i) {
    const Watch& watch = watches_[i % values_.size()];
    if (watch.reach > 0 && std::abs(first_[i] - watch.level) > kLeap * watch.reach) first_count_ = 0;
  }
  return true;
}

void Offsets::take_stock() noexcept {
  any_ = std::ranges::any_of(values_, [](double value) { return value != 0; });
  fixed_ = std::ranges::all_of(watches_, [](const Watch& watch) { return std::isinf(watch.reach); });
}

void Offsets::serialize(State& state) {
  Archive* const kept = state.optional("offsets", any_ || !fixed_);
  if (kept == nullptr) return fix();
  for (std::size_t c = 0; c < values_.size(); ++c) {
    Watch& watch = watches_[c];
    (*kept)(values_[c], watch.level, watch.reach, watch.frames);
    kept->check(std::isfinite(values_[c]));
    watch.next = values_[c];
  }
  take_stock();
  if (Archive* const scratch = state.scratch("offset watch", kWatchRevision)) {
    (*scratch)(varied_frames_);
    scratch->within(wait_, 0, kFramesBetweenLooks);
    for (Watch& watch : watches_) (*scratch)(watch.changes, watch.recent, watch.anchor);
    scratch->within(first_count_, 0, kOpeningFrames);
    scratch->transfer_numbers(first_.data(), first_count_ * values_.size(), sizeof(double));
  } else if (std::ranges::any_of(watches_, [](const Watch& watch) { return watch.reach > 0; })) {
    varied_frames_ = kOpeningFrames;
  }
}

}  // namespace gaussline
