// Follows a steadily turning mixture without lag. The tracker's steps are summed into a velocity V, which is
// then added to every step, as in an alpha-beta filter. That quadruples the noise in B, so it runs only from
// when drift is seen until V is no larger than chance would make it.
#pragma once

#include <cstddef>
#include <span>

#include "base/matrix.hpp"
#include "state/archive.hpp"

namespace gaussline {

class Velocity {
 public:
  explicit Velocity(std::size_t outputs) : velocity_(outputs, outputs), chance_(outputs, outputs) {}

  void stop() noexcept;
  void start() noexcept;
  [[nodiscard]] bool running() const noexcept { return running_; }

  /// Learns from a new hop's step, and adds V to it. What is not `heard` cannot be checked, so its V fades.
  void lead(Matrix<float>& step, std::span<const float> heard, float memory_hops) noexcept;

  void serialize(Archive& archive) { archive(velocity_, chance_, hops_since_drift_, running_); }

 private:
  Matrix<float> velocity_;
  /// What each element's square would be if the steps were only noise.
  Matrix<float> chance_;
  float hops_since_drift_ = 0;
  bool running_ = false;
};

}  // namespace gaussline
