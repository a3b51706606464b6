// Eq. 4 and its calibration, following a stream. Each kept frame is stored with the surprise that it caused
// when it was new, and those surprises calibrate the p-values.
#pragma once

#include <cstddef>
#include <span>

#include "density/batch.hpp"
#include "density/calibration.hpp"
#include "density/learner.hpp"
#include "density/pace.hpp"
#include "gaussline/density.hpp"

namespace gaussline::joint {

/// How many of a window's frames are kept.
std::size_t kept_frames(std::size_t window_frames) noexcept;

class AdaptiveModel {
 public:
  explicit AdaptiveModel(const DensityConfig& config);

  void reset() noexcept;

  [[nodiscard]] bool ready() const noexcept { return learner_.ready(); }
  [[nodiscard]] const Layer& layer() const noexcept { return learner_.layer(); }
  [[nodiscard]] const Calibration& calibration() const noexcept { return calibration_; }

  [[nodiscard]] std::size_t longest_run() const noexcept { return pace_.frames_to_tick(); }
  /// Learns from a run that has been scored. True if it ended in a lasting shift.
  bool learn(Rows<const float> x, const float* surprises, std::span<const float> deviates,
             std::size_t anomalies) noexcept;
  /// Refits at once, to all that has been kept.
  void catch_up() noexcept;

  /// Learns from these frames alone, and calibrates on each quarter of them in turn, held out. Glitches are
  /// left out, and the rest returned.
  Batch fit(const Batch& all);

  void serialize(State& state);

 private:
  void keep(Rows<const float> x, std::size_t t, float surprise) noexcept;
  bool calibrate() noexcept;

  bool learns_anomalies_;
  LayerOptions options_;
  Learner learner_;
  Pace pace_;
  std::vector<float> surprises_;
  /// Frames kept since the start or the last shift.
  std::uint64_t noted_ = 0;
  /// From a shift until the first refit after it.
  bool behind_shift_ = false;
  Calibration calibration_;
  Matrix<float> scratch_;
};

}  // namespace gaussline::joint
