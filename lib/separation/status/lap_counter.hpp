// How many different frames a stream has brought, if it is one recording going round and round. Frames that
// come again are no new evidence. It knows a lap by the return of the frame with the highest first sample,
// twice at the same interval.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "base/matrix.hpp"
#include "kernels/kernels.hpp"
#include "state/archive.hpp"

namespace gaussline {

class LapCounter {
 public:
  void add(const Matrix<float>& x, std::size_t frames) noexcept {
    const float highest = kernels().extent(x[0], frames).most;
    if (frames > 0 && highest >= record_) {
      const auto t = static_cast<std::size_t>(std::find(x[0], x[0] + frames - 1, highest) - x[0]);
      double sum = 0;
      for (std::size_t c = 0; c < x.rows(); ++c) sum += x[c][t];
      const bool again = highest == record_ && sum == record_sum_;
      if (again || highest > record_) {
        // Clipping brings the same frame back too, but at no fixed interval.
        const std::uint64_t interval = again ? frames_ + t - record_at_ : 0;
        lap_ = interval == std::exchange(interval_, interval) ? interval : 0;
        record_ = highest;
        record_sum_ = sum;
        record_at_ = frames_ + t;
      }
    }
    frames_ += frames;
  }

  [[nodiscard]] std::uint64_t distinct_frames() const noexcept {
    return lap_ > 0 ? std::min(frames_, std::max(lap_, kShortestLap)) : frames_;
  }

  void serialize(Archive& archive) { archive(frames_, lap_, interval_, record_, record_sum_, record_at_); }

 private:
  /// A shorter one is the period of a tone, or a symbol that came up again.
  static constexpr std::uint64_t kShortestLap = 2048;

  std::uint64_t frames_ = 0;
  std::uint64_t lap_ = 0;
  std::uint64_t interval_ = 0;
  float record_ = std::numeric_limits<float>::lowest();
  double record_sum_ = 0;
  std::uint64_t record_at_ = 0;
};

}  // namespace gaussline
