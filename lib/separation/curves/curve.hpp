// Placing the knots of a sensor's curve.
//
// The knots are the quantiles Phi(z) of recent readings, for evenly spaced z, so the line through them and z
// is the channel's Gaussianizer. They are order statistics, because a saturating sensor packs its tails into
// less than one bin of a Parzen grid.
#pragma once

#include <cstddef>
#include <span>

#include "gaussline/sensor_curve.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// The Gaussianizer of these sorted readings.
SensorCurve gaussianizing_curve(std::span<const float> readings) noexcept;

/// The shape of `learned` on the knots of `gaussianizer`, or that itself if the result would not rise.
SensorCurve reshaped(const SensorCurve& gaussianizer, const SensorCurve& learned) noexcept;

/// About 1 for a Gaussianizer: the spread of the values, from the middle half of the knots.
float spread(const SensorCurve& curve) noexcept;

void serialize(Archive& archive, SensorCurve& curve);

}  // namespace gaussline
