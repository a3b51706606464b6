// How many hops the matrix should rest on. On a steady mixture that keeps growing, so the matrix settles ever
// deeper. When the gradient leans one way the matrix is lagging, so the memory is cut, and a velocity takes
// up any drift.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "separation/learning/velocity.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Memory {
 public:
  explicit Memory(std::size_t outputs);

  /// For a new matrix that rests on this many hops of the stream.
  void restart(std::uint64_t stream_hops) noexcept;

  /// Call for each new hop, with what it is worth from 0 to 1.
  void grow(float worth, bool coloured) noexcept;
  /// Tests a new hop's gradient, and returns whether the matrix is lagging. Until it has `locked`, that is
  /// convergence and not drift.
  bool watch(const Matrix<float>& gradient, const Matrix<float>& variance, std::span<const float> persistence,
             float stream_persistence, std::size_t rank, bool locked, bool coloured) noexcept;

  [[nodiscard]] float hops() const noexcept { return hops_; }
  /// It has been cut so far that the matrix rests on next to nothing.
  [[nodiscard]] bool spent() const noexcept;
  /// The stretch of the stream that the memory stands for.
  [[nodiscard]] std::uint64_t span_hops() const noexcept;
  [[nodiscard]] bool drifting() const noexcept { return velocity_.running(); }
  /// Adds the drift to a new hop's step.
  void lead(Matrix<float>& step, std::span<const float> heard) noexcept;

  void serialize(Archive& evidence, Archive* scratch);

 private:
  /// The sum over the pairs.
  float test_pairs(const Matrix<float>& gradient, const Matrix<float>& variance,
                   std::span<const float> persistence) noexcept;

  float hops_ = 0;
  /// As of the last lag that `watch` found.
  float shortest_ = 0;
  std::uint64_t age_hops_ = 0;
  /// Of each pair's recent gradients, in standard deviations.
  Matrix<float> sums_;
  Matrix<float> squares_;
  Velocity velocity_;
  // Scratch.
  std::vector<float> columns_;
};

}  // namespace gaussline
