#pragma once

#include <deque>
#include <utility>

#include "live/panel.hpp"

namespace gaussline::live {

/// A point every quarter of a second of the stream, for the last 40 seconds.
class History {
 public:
  explicit History(const StreamInfo& info) : step_frames_(info.frames_in(kStepS)), rate_hz_(info.rate_hz) {}

  /// Whether a point is due, now that these frames have passed.
  bool advance(std::size_t frames) noexcept {
    const std::uint64_t before = std::exchange(frames_, frames_ + frames);
    return frames_ / step_frames_ != before / step_frames_;
  }

  void add(Json point) {
    point["t"] = now_s();
    points_.push_back(std::move(point));
    if (points_.size() > kPoints) points_.pop_front();
  }

  [[nodiscard]] double now_s() const noexcept { return static_cast<double>(frames_) / rate_hz_; }

  [[nodiscard]] Json describe() const {
    return {{"now", now_s()},
            {"seconds", static_cast<double>(kPoints * step_frames_) / rate_hz_},
            {"points", points_}};
  }

 private:
  static constexpr double kStepS = 0.25;
  static constexpr std::size_t kPoints = 160;

  std::size_t step_frames_;
  double rate_hz_;
  std::uint64_t frames_ = 0;
  std::deque<Json> points_;
};

}  // namespace gaussline::live
