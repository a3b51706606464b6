#include "separation/curves/curve.hpp"

#include <algorithm>
#include <cmath>

#include "marginal/normal.hpp"

namespace gaussline {
namespace {

/// In z. One reading in 11,000 lies beyond each.
constexpr double kOutermostKnot = 3.75;
/// An extreme reading that comes up this often is a rail, if no other comes near.
constexpr double kLeastClippedShare = 0.002;
constexpr std::ptrdiff_t kRailOverNeighbour = 8;
constexpr std::size_t kTrendKnots = 4;

/// The share of the sorted readings that sit on a rail at their start, or 0.
template <class Iterator>
double clipped_share(Iterator first, Iterator last) {
  const auto run_end = [last](Iterator from) {
    return std::find_if(from, last, [from](float reading) { return reading != *from; });
  };
  const Iterator inside = run_end(first);
  if (inside - first < kRailOverNeighbour * std::max<std::ptrdiff_t>(run_end(inside) - inside, 1)) return 0;
  const double share = static_cast<double>(inside - first) / static_cast<double>(last - first);
  return share >= kLeastClippedShare && inside != last ? share : 0;
}

/// How far a normal tail that holds this share lies, on average, past its edge.
float mean_excess(double share) {
  if (share == 0) return 0;
  const double edge = normal_quantile(share);
  return static_cast<float>(normal_pdf(edge) / share + edge);
}

float chord_slope(const SensorCurve& curve, std::size_t a, std::size_t b) {
  return (curve.values[a] - curve.values[b]) / (curve.readings[a] - curve.readings[b]);
}

/// How far past the end's value a reading lies. One end piece rests on too few readings to give the slope.
float extrapolate(const SensorCurve& curve, bool above, float distance) {
  const std::size_t last = curve.knots - 1;
  const std::size_t span = std::min(kTrendKnots, last);
  const auto inward = [&](std::size_t steps) { return above ? last - steps : steps; };
  const float slope = chord_slope(curve, inward(span), inward(0));
  if (last < 2 * span) return slope * distance;
  // A straight line would turn an expanding sensor's rare peaks into huge errors, so flattening goes on.
  const float fall = std::log(chord_slope(curve, inward(2 * span), inward(span)) / slope);
  if (!(fall > 1e-3F)) return slope * distance;
  const float rate = 2 * fall / std::abs(curve.values[inward(0)] - curve.values[inward(2 * span)]);
  return std::log1p(rate * slope * std::exp(-fall / 2) * distance) / rate;
}

}  // namespace

float spread(const SensorCurve& curve) noexcept {
  if (curve.knots < 2) return 0;
  return (curve.values[curve.knots - 1 - curve.knots / 4] - curve.values[curve.knots / 4]) /
         static_cast<float>(kOutermostKnot);
}

float SensorCurve::straighten(double true_reading) const noexcept {
  const auto reading = static_cast<float>(true_reading - offset);
  if (knots < 2 || !std::isfinite(reading)) return 0 * reading;
  const std::size_t last = knots - 1;
  if (reading <= readings[0])
    return values[0] - (clipped_below > 0 ? clipped_below : extrapolate(*this, false, readings[0] - reading));
  if (reading >= readings[last])
    return values[last] +
           (clipped_above > 0 ? clipped_above : extrapolate(*this, true, reading - readings[last]));
  std::size_t piece = 0;
  while (piece + 1 < last && reading > readings[piece + 1]) ++piece;
  return values[piece] + (reading - readings[piece]) * chord_slope(*this, piece, piece + 1);
}

SensorCurve gaussianizing_curve(std::span<const float> readings) noexcept {
  SensorCurve curve;
  if (readings.empty()) return curve;
  const auto count = static_cast<double>(readings.size());
  const double below = clipped_share(readings.begin(), readings.end());
  const double above = clipped_share(readings.rbegin(), readings.rend());
  for (std::size_t k = 0; k < kCurveKnots; ++k) {
    const double z = kOutermostKnot * (2 * static_cast<double>(k) / (kCurveKnots - 1) - 1);
    const float reading = readings[static_cast<std::size_t>(normal_cdf(z) * count)];
    if (curve.knots > 0 && reading == curve.readings[curve.knots - 1]) continue;
    const auto ties = std::equal_range(readings.begin(), readings.end(), reading);
    double share = (static_cast<double>(ties.first - readings.begin()) +
                    0.5 * static_cast<double>(ties.second - ties.first)) /
                   count;
    if (below > 0 && reading == readings.front()) share = below;
    if (above > 0 && reading == readings.back()) share = 1 - above;
    curve.readings[curve.knots] = reading;
    curve.values[curve.knots++] = static_cast<float>(normal_quantile(share));
  }
  curve.clipped_below = mean_excess(below);
  curve.clipped_above = mean_excess(above);
  return curve;
}

SensorCurve reshaped(const SensorCurve& gaussianizer, const SensorCurve& learned) noexcept {
  if (gaussianizer.knots < 2) return gaussianizer;
  SensorCurve line = learned;
  line.clipped_below = line.clipped_above = 0;
  SensorCurve curve = gaussianizer;
  for (std::size_t k = 0; k < curve.knots; ++k) {
    curve.values[k] = line.straighten(curve.readings[k]);
    if (!std::isfinite(curve.values[k]) || (k > 0 && !(curve.values[k] > curve.values[k - 1])))
      return gaussianizer;
  }
  const float gain = spread(curve) / spread(gaussianizer);
  curve.clipped_below *= gain;
  curve.clipped_above *= gain;
  return curve;
}

void serialize(Archive& archive, SensorCurve& curve) {
  archive.within(curve.knots, 0, kCurveKnots);
  archive(curve.readings, curve.values, curve.clipped_below, curve.clipped_above);
}

}  // namespace gaussline
