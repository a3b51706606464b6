// Applies y = M (x - origin), and fades from each M and origin to the next so that updates make no clicks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "gaussline/frames.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Enough for a change that is far below the signal, or that cannot wait.
inline constexpr std::size_t kShortFadeFrames = 32;

class LinearMap {
 public:
  explicit LinearMap(std::size_t channels);

  /// M = 0 from the next frame on.
  void reset() noexcept;

  /// `matrix` has a row for each output, and at most as many as there are channels.
  void fade_to(const Matrix<float>& matrix, std::span<const double> origin, std::size_t fade_frames) noexcept;

  /// Maps at most a hop to the first `outputs`, and counts the missing samples, which are read as their
  /// origin. The result is finite, and holds until the next call.
  OutputView apply(Rows<const float> in, std::size_t frames, std::size_t outputs,
                   std::uint64_t& missing) noexcept;

  void serialize(Archive& archive);

 private:
  // The same sums in the same order, with the vectors along the channels or across the frames.
  OutputView along_channels(Rows<const float> in, std::size_t frames, std::size_t outputs,
                            std::uint64_t& missing) noexcept;
  OutputView across_frames(Rows<const float> in, std::size_t frames, std::size_t outputs,
                           std::uint64_t& missing) noexcept;

  Matrix<float> matrix_;
  std::vector<float> origin_;
  /// The old map less the new, as a matrix and an offset. Its weight falls from 1 to 0.
  Matrix<float> lag_;
  std::vector<float> lag_offset_;
  std::size_t fade_frames_ = 1;
  std::size_t fade_left_ = 0;
  // Scratch.
  Matrix<float> centred_;
  Matrix<float> mapped_;
  Matrix<float> lagging_;
  Matrix<float> shift_;
  /// For `across_frames`: the two matrices transposed, and the three blocks with a row a frame.
  bool transposed_ = false;
  Matrix<float> matrix_columns_;
  Matrix<float> lag_columns_;
  Matrix<float> centred_frames_;
  Matrix<float> mapped_frames_;
  Matrix<float> lagging_frames_;
};

}  // namespace gaussline
