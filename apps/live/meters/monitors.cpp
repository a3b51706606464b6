#include "live/meters/monitors.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "base/even_sample.hpp"
#include "base/median.hpp"
#include "base/require.hpp"

namespace gaussline {

Envelope::Envelope(std::size_t channels, std::size_t columns, std::size_t column_frames)
    : channels_(channels), places_(columns + 1), column_frames_(column_frames), extents_(channels * places_) {
  require(column_frames > 0, "a column needs at least one frame");
}

void Envelope::add(InputView in) noexcept {
  constexpr float kNone = std::numeric_limits<float>::quiet_NaN();
  for (std::size_t frame = 0; frame < in.frames(); ++frame, ++frames_) {
    const std::span column(&extents_[frames_ / column_frames_ % places_ * channels_], channels_);
    if (frames_ % column_frames_ == 0) std::ranges::fill(column, SampleRange{kNone, kNone});
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      const float sample = in(frame, channel);
      if (!std::isfinite(sample)) continue;
      // With the sample first, both give it when the column is still NaN.
      column[channel] = {std::min(sample, column[channel].low), std::max(sample, column[channel].high)};
    }
  }
}

std::vector<SampleRange> Envelope::columns(std::size_t channel) const {
  const std::uint64_t finished = frames_ / column_frames_;
  std::vector<SampleRange> extents;
  for (std::uint64_t k = finished - std::min<std::uint64_t>(finished, places_ - 1); k < finished; ++k)
    extents.push_back(extents_[k % places_ * channels_ + channel]);
  return extents;
}

RecentFrames::RecentFrames(std::size_t channels, std::size_t capacity, std::size_t span_frames)
    : capacity_(std::min(capacity, span_frames)), samples_(channels * capacity_) {
  require(capacity_ > 0, "there must be room for a frame");
  stride_ = span_frames / capacity_;
}

void RecentFrames::add(InputView in) noexcept {
  while (next_frame_ < frames_ + in.frames()) {
    for (std::size_t channel = 0; channel < in.channels(); ++channel)
      samples_[channel * capacity_ + kept_ % capacity_] = in(next_frame_ - frames_, channel);
    ++kept_;
    next_frame_ = even_place(kept_, 1, stride_);
  }
  frames_ += in.frames();
}

std::span<const float> RecentFrames::channel(std::size_t index) const noexcept {
  return {&samples_[index * capacity_], std::min<std::size_t>(kept_, capacity_)};
}

SampleRange central_range(std::span<const float> samples, double tail_share) {
  std::vector<float> finite;
  std::ranges::copy_if(samples, std::back_inserter(finite), [](float x) { return std::isfinite(x); });
  if (finite.empty()) return {-1, 1};
  const auto tail = static_cast<std::size_t>(tail_share * static_cast<double>(finite.size()));
  const SampleRange range{order_statistic(finite, tail), order_statistic(finite, finite.size() - 1 - tail)};
  if (range.high > range.low) return range;
  const float margin = range.low == 0 ? 1 : std::abs(range.low);
  return {range.low - margin, range.low + margin};
}

std::vector<double> histogram(std::span<const float> samples, SampleRange range, std::size_t bins) {
  const double width = (static_cast<double>(range.high) - range.low) / static_cast<double>(bins);
  const auto finite = std::ranges::count_if(samples, [](float x) { return std::isfinite(x); });
  std::vector<double> density(bins);
  for (const double sample : samples) {
    if (!(sample >= range.low && sample <= range.high)) continue;
    const auto bin = static_cast<std::size_t>((sample - range.low) / width);
    density[std::min(bin, bins - 1)] += 1 / (width * static_cast<double>(finite));
  }
  return density;
}

}  // namespace gaussline
