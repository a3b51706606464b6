// One channel's sliding Parzen estimate. The window is a ring of eight hops, each with its own counts, so
// the estimate depends only on what the window holds and cannot drift.
#pragma once

#include <array>
#include <cstddef>

#include "base/matrix.hpp"
#include "gaussline/gaussianizer.hpp"
#include "kernels/kernels.hpp"
#include "marginal/kernel_size.hpp"
#include "state/state.hpp"

namespace gaussline {

inline constexpr std::size_t kHopsPerWindow = 8;

class ParzenWindow {
 public:
  ParzenWindow(std::size_t hop_frames, Estimator estimator);

  void reset() noexcept;

  /// Maps `count` samples through the present estimate and stores them from `head` on, within one hop.
  /// Returns how many were missing.
  std::size_t push(const float* in, std::size_t in_stride, float* out, std::size_t out_stride,
                   std::size_t head, std::size_t count) noexcept;

  /// Stores one sample, which the caller then takes through `channel()` with `kernels().map_frame`.
  void store(float sample, std::size_t head) noexcept { ring_[0][head] = sample; }
  [[nodiscard]] MappedChannel channel() noexcept { return {&marginal_, &tally_}; }

  /// Brings the estimate up to date. The newest sample is just before `head`, and `filled` have been stored.
  /// At the end of a hop this is O(bins + hop) unless the grid has to move; within one it is O(window).
  /// A map that still Gaussianizes the hop or the window well is kept, up to half a window in all.
  void refresh(std::size_t head, std::size_t filled, StreamCounts& counts) noexcept;
  /// Refits a map that was kept.
  void catch_up(std::size_t filled) noexcept;

  [[nodiscard]] const Marginal& marginal() const noexcept { return marginal_; }
  /// In the channel's units, at the grid's centre.
  [[nodiscard]] double kernel_size() const noexcept;

  void set_offset(double offset) noexcept { marginal_.offset = offset; }

  void serialize(State& state, Archive* scratch);
  /// Counts the samples again, for a state that came without its histograms.
  void start_warm(std::size_t head, std::size_t filled) noexcept;

 private:
  [[nodiscard]] Extent window_extent() const noexcept;
  [[nodiscard]] bool level_is_even() const noexcept;
  void count_faults(const Extent& hop, const BinValues& newest, StreamCounts& counts) const noexcept;
  [[nodiscard]] bool still_fits(const BinValues& newest, const BinValues& window) const noexcept;
  /// With `afresh`, the grid is planned from the samples alone.
  void refit(std::size_t filled, bool afresh) noexcept;
  void move_to(const Grid& grid, std::size_t filled) noexcept;
  void count_hops(std::size_t filled) noexcept;
  void fit_map(const Extent& extent) noexcept;

  std::size_t hop_frames_;
  Estimator estimator_;
  Matrix<float> ring_;
  std::array<BinValues, kHopsPerWindow> hop_counts_{};
  std::array<Extent, kHopsPerWindow> hop_extents_{};
  BinValues window_counts_{};
  /// The unfinished hop.
  Tally tally_{};
  KernelSize kernel_;
  Marginal marginal_;
  std::size_t hops_kept_ = 0;
  /// Hops in a row after which the map still fitted, up to a window.
  std::size_t calm_hops_ = 0;
};

}  // namespace gaussline
