// Between an EDF channel's integer codes and its physical values.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "gaussline/io/description.hpp"

namespace gaussline::io {

class Scaling {
 public:
  explicit Scaling(const Calibration& calibration)
      : step_((calibration.physical_max - calibration.physical_min) /
              (calibration.digital_max - calibration.digital_min)),
        offset_(calibration.physical_min - step_ * calibration.digital_min) {}

  [[nodiscard]] float physical(std::int32_t code) const { return static_cast<float>(offset_ + step_ * code); }
  /// It may lie outside the digital range.
  [[nodiscard]] double nearest_code(float value) const { return std::rint((value - offset_) / step_); }

 private:
  double step_;
  double offset_;
};

/// Whether both ranges have a width.
bool is_usable(const Calibration& calibration);

/// Makes each code of the sample size stand for itself plus `offset`.
void set_unit_steps(Calibration& calibration, std::size_t sample_bytes, double offset = 0);

/// The finite samples that a channel has had.
struct SampleRange {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();
  bool whole_numbers = true;

  void include(float sample) {
    low = std::min(low, sample);
    high = std::max(high, sample);
    whole_numbers = whole_numbers && sample == std::rint(sample);
  }
};

/// The channel's own calibration if the samples fit it; else one that is exact for whole numbers; else the
/// finest that covers them. Empty if the channel is auxiliary and its codes cannot be kept exactly.
std::optional<Calibration> choose_calibration(const Channel& channel, SampleRange range,
                                              std::size_t sample_bytes);

}  // namespace gaussline::io
