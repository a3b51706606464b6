// Passes runs of up to kRun frames through layers. A frame's result does not depend on its place in the run.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "density/gap_filler.hpp"
#include "density/layer.hpp"

namespace gaussline::joint {

/// Something for each frame of a run.
using RunValues = std::array<float, kRun + kPadding>;

/// Scratch: it holds nothing that outlasts one run.
class Scorer {
 public:
  explicit Scorer(std::size_t channels);

  /// Eq. 4, on the channels that each frame has.
  void score(const Layer& layer, Rows<const float> x, std::size_t count, float* log_density) noexcept;

  // These are about the last `score`. `blame` must come before any other layer is used.

  /// How far each frame's log-density is under the layer's mean, scaled as if it had every channel. NaN if it
  /// has none.
  void excess(const Layer& layer, const float* log_density, std::size_t count, float* excess) const noexcept;
  /// A row a channel: how far -log f(x_c | the rest) is over its mean, or 0 for a gap.
  Matrix<float>& blame(const Layer& layer, Rows<const float> x, std::size_t count) noexcept;
  /// Whether a frame may have had a gap, and whether this one did.
  [[nodiscard]] bool any_gaps() const noexcept { return any_gaps_; }
  [[nodiscard]] bool has_gap(std::size_t t) const noexcept {
    return any_gaps_ && filler_.of_frame(t).missing > 0;
  }

  /// z, which holds until the next call and may be its `x`. Adds log |dz/dx| to `log_jacobian`.
  const Matrix<float>& pass(const Layer& layer, Rows<const float> x, std::size_t count,
                            float* log_jacobian) noexcept;
  /// Replaces the last `score`'s log-density in each frame that had no gap.
  void refine(const Mixture& mixture, Rows<const float> x, std::size_t count, float* log_density) noexcept;
  /// For frames without gaps.
  void score_whole(std::span<const Flow> mixture, Rows<const float> x, std::size_t count,
                   float* log_density) noexcept;

 private:
  void score_flow(const Flow& flow, Rows<const float> x, std::size_t count, float* log_density) noexcept;
  /// False if a sample may be missing.
  bool gaussianize(const Layer& layer, Rows<const float> x, std::size_t count) noexcept;
  void whiten(const Layer& layer, std::size_t count, float* log_jacobian) noexcept;
  void add_normal(std::size_t count, float constant, float* log_density) const noexcept;

  Matrix<float> y_;
  Matrix<float> log_slopes_;
  Matrix<float> z_;
  RunValues term_{};
  RunValues refined_{};
  GapFiller filler_;
  bool any_gaps_ = false;
};

}  // namespace gaussline::joint
