// The clock of the sources that have none of their own.
#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "live/feed.hpp"

namespace gaussline::live {

class Pacer {
 public:
  explicit Pacer(double rate_hz) : rate_hz_(rate_hz) {}

  /// Until that many more frames are due. After a long stall it carries on from now, and does not race.
  void wait(std::size_t frames, const Intake& intake) {
    due_ = std::max(due_, now() - kMostLateness) + Seconds(static_cast<double>(frames) / rate_hz_);
    while (now() < due_ && !intake.done()) std::this_thread::sleep_for(std::min(due_ - now(), kLongestSleep));
  }

 private:
  using Seconds = std::chrono::duration<double>;
  static constexpr Seconds kMostLateness{0.5};
  static constexpr Seconds kLongestSleep{0.1};

  static Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

  double rate_hz_;
  Seconds due_ = now();
};

}  // namespace gaussline::live
