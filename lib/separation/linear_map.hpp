// Applies y = M (x - origin), and fades from each M and origin to the next so that updates make no clicks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/archive.hpp"
#include "base/matrix.hpp"
#include "gaussline/frames.hpp"

namespace gaussline {

class LinearMap {
 public:
  explicit LinearMap(std::size_t channels);

  /// M = 0 from the next frame on. With `add_input` the output is x + M (x - origin).
  void reset(bool add_input = false) noexcept;

  /// `matrix` has a row for each output, and at most as many as there are channels.
  void fade_to(const Matrix<float>& matrix, std::span<const double> origin, std::size_t fade_frames) noexcept;

  /// At most a hop at a time. A missing sample is read as its origin. Returns how many were missing.
  std::size_t apply(Rows<const float> in, OutputView out) noexcept;

  void serialize(Archive& archive);

 private:
  void add_fade(std::size_t outputs, std::size_t frames) noexcept;

  Matrix<float> matrix_;
  std::vector<float> origin_;
  bool add_input_ = false;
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
};

}  // namespace gaussline
