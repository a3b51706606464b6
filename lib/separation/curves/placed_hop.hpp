// A hop of readings, each with its place on its sensor's curve and the value there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/matrix.hpp"
#include "gaussline/sensor_curve.hpp"

namespace gaussline {

/// Scratch: it holds nothing that outlasts one use, so it is not saved. Each matrix has a row a channel.
struct PlacedHop {
  explicit PlacedHop(std::size_t channels);

  /// Fills the rest from the first `frames` of `readings`. A missing reading has a NaN value.
  void place(std::span<const SensorCurve> curves, std::size_t frames) noexcept;

  Matrix<float> readings;
  /// How many knots lie below: 0 on or before the first, and all of them on or past the last.
  Matrix<std::uint16_t> ranks;
  /// From 0 to 1 along the piece.
  Matrix<float> fractions;
  Matrix<float> values;
};

}  // namespace gaussline
