#include "io/edf/scaling.hpp"

#include "io/edf/header.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

std::int32_t highest_code(std::size_t sample_bytes) { return (1 << (8 * sample_bytes - 1)) - 1; }

double as_in_header(double value) { return *to_double(edf_number(value)); }

/// The nearest value that a header can spell, at or beyond `value` in the direction of `sign`.
double rounded_outward(double value, double sign) {
  double spelled = as_in_header(value);
  for (double margin = 1e-8 * std::abs(value); (spelled - value) * sign < 0; margin *= 2) {
    spelled = as_in_header(value + sign * margin);
  }
  return spelled;
}

bool covers(const Calibration& calibration, const SampleRange& range, std::size_t sample_bytes) {
  if (!is_usable(calibration) || calibration.digital_min > calibration.digital_max ||
      calibration.digital_min < -highest_code(sample_bytes) - 1 ||
      calibration.digital_max > highest_code(sample_bytes) ||
      calibration.physical_min != as_in_header(calibration.physical_min) ||
      calibration.physical_max != as_in_header(calibration.physical_max)) {
    return false;
  }
  const auto fits = [&](float value) {
    const double code = Scaling(calibration).nearest_code(value);
    return code >= calibration.digital_min && code <= calibration.digital_max;
  };
  return fits(range.low) && fits(range.high);
}

}  // namespace

bool is_usable(const Calibration& calibration) {
  return calibration.digital_min != calibration.digital_max &&
         calibration.physical_min != calibration.physical_max;
}

void set_unit_steps(Calibration& calibration, std::size_t sample_bytes, double offset) {
  calibration.digital_max = highest_code(sample_bytes);
  calibration.digital_min = -calibration.digital_max - 1;
  calibration.physical_min = calibration.digital_min + offset;
  calibration.physical_max = calibration.digital_max + offset;
}

std::optional<Calibration> choose_calibration(const Channel& channel, SampleRange range,
                                              std::size_t sample_bytes) {
  if (range.low > range.high) range.include(0);
  Calibration calibration = channel.calibration.value_or(Calibration{});
  if (channel.calibration && covers(calibration, range, sample_bytes)) return calibration;

  if (range.whole_numbers) {
    // No offset if possible: programs often read a trigger channel's codes without scaling them.
    for (const double offset : {0.0, range.low + 1.0 + highest_code(sample_bytes)}) {
      set_unit_steps(calibration, sample_bytes, offset);
      if (covers(calibration, range, sample_bytes)) return calibration;
    }
    if (channel.role == Role::kAuxiliary) return std::nullopt;
  }

  set_unit_steps(calibration, sample_bytes);
  calibration.physical_min = rounded_outward(range.low, -1);
  calibration.physical_max = rounded_outward(range.high, 1);
  if (!is_usable(calibration)) {
    calibration.physical_max = rounded_outward(range.high + 1e-6 * std::abs(range.high), 1);
  }
  return calibration;
}

}  // namespace gaussline::io
