#include "separation/curves/joint_step.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/cholesky.hpp"
#include "dsp/input_screen.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

/// Anything further out is a spike.
constexpr float kLargestValue = 64;
/// Exponential forgetting takes a hop's worth from this at each step.
constexpr float kSettledCurvatureFrames = 5120;
constexpr float kCurvatureKept = 0.95F;
constexpr float kPowerShare = 1.0F / 16;
/// Levenberg's damping: added to the curvature, in frames' worth, of each piece's log slope and each element
/// of S.
constexpr double kDamping = 1e-3;
/// Holds each curve's gain, which B could trade against it at no cost.
constexpr double kGainStiffness = 10;
constexpr double kLargestSlopeChange = 0.5;
constexpr double kLongestJointStep = 0.3;

/// Returns how many are left. The values after those are zeros.
std::size_t drop_unusable_frames(PlacedHop& hop, std::span<const SensorCurve> curves) {
  std::size_t frames = kHopFrames;
  for (std::size_t c = 0; c < curves.size(); ++c) {
    if (curves[c].knots < 2) std::ranges::fill(hop.values.row(c), 0.0F);
    for (std::size_t t = frames; t-- > 0;) {
      if (std::abs(hop.values[c][t]) < kLargestValue) continue;
      --frames;
      for (std::size_t other = 0; other < curves.size(); ++other) {
        hop.ranks[other][t] = hop.ranks[other][frames];
        hop.fractions[other][t] = hop.fractions[other][frames];
        hop.values[other][t] = hop.values[other][frames];
        hop.values[other][frames] = 0;
      }
    }
  }
  return frames;
}

}  // namespace

JointStep::JointStep(std::size_t channels)
    : channels_(channels),
      scores_(channels),
      powers_(channels),
      gradient_(channels * (kCurveKnots + channels)),
      counts_(channels),
      curvature_(gradient_.size(), gradient_.size()),
      solution_(gradient_.size()),
      outputs_(channels, kHopFrames),
      psi_(channels, kHopFrames),
      transposed_(channels, channels),
      pulls_(channels, kHopFrames),
      gradients_(gradient_.size(), kHopFrames),
      system_(gradient_.size(), gradient_.size()),
      step_(channels, channels) {}

void JointStep::restart() noexcept {
  std::ranges::fill(scores_, ScoreEstimator());
  std::ranges::fill(powers_, 0.0F);
  curvature_.clear();
  curvature_frames_ = 0;
  clear_sums();
}

void JointStep::clear_sums() noexcept {
  visits_ = 0;
  frames_ = 0;
  std::ranges::fill(gradient_, 0.0);
  std::ranges::fill(counts_, KnotCounts{});
}

void JointStep::measure(PlacedHop& hop, std::span<const SensorCurve> curves, const Unmixing& unmixing,
                        float novelty, bool unhurried) noexcept {
  ++visits_;
  count(hop, curves);
  const std::size_t frames = drop_unusable_frames(hop, curves);
  if (frames < kHopFrames / 4) return;
  score_outputs(hop, unmixing, frames, novelty);
  fill_gradients(hop, curves, unmixing, frames);
  for (std::size_t p = 0; p < gradient_.size(); ++p)
    gradient_[p] += kernels().deviations(gradients_[p], 0, kHopFrames).sum;
  frames_ += static_cast<float>(frames);
  if (!unhurried || curvature_frames_ >= kSettledCurvatureFrames) return;
  products<float>().add_dots(curvature_, gradients_, gradients_, gradient_.size(), kHopFrames,
                             gradient_.size(), true);
  curvature_frames_ += static_cast<float>(frames);
}

void JointStep::count(const PlacedHop& hop, std::span<const SensorCurve> curves) noexcept {
  for (std::size_t c = 0; c < channels_; ++c) {
    const SensorCurve& curve = curves[c];
    for (std::size_t t = 0; t < kHopFrames; ++t) {
      const float reading = hop.readings[c][t];
      // A channel without a curve counts only the readings that show it to have come alive.
      if (std::isnan(reading) || (curve.knots == 1 && reading == curve.readings[0])) continue;
      ++counts_[c][hop.ranks[c][t]];
    }
  }
}

void JointStep::score_outputs(const PlacedHop& hop, const Unmixing& unmixing, std::size_t frames,
                              float novelty) noexcept {
  multiply(outputs_, unmixing.filters(), hop.values);
  psi_.clear();
  for (std::size_t i = 0; i < channels_; ++i) {
    const float power = kernels().dot(outputs_[i], outputs_[i], kHopFrames) / static_cast<float>(frames);
    if (!(power > 0 && std::isfinite(power))) continue;
    powers_[i] += (powers_[i] > 0 ? kPowerShare : 1) * (power - powers_[i]);
    const float inverse_level = 1 / std::sqrt(powers_[i]);
    scores_[i].score(outputs_[i], inverse_level, psi_[i], frames, novelty);
    for (float& psi : psi_.row(i)) psi *= inverse_level;
  }
}

void JointStep::fill_gradients(const PlacedHop& hop, std::span<const SensorCurve> curves,
                               const Unmixing& unmixing, std::size_t frames) noexcept {
  transposed_.fill([&](std::size_t c, std::size_t i) { return unmixing.filters()[i][c]; });
  multiply(pulls_, transposed_, psi_);
  gradients_.clear();
  for (std::size_t c = 0; c < channels_; ++c) {
    const SensorCurve& curve = curves[c];
    const Rows<float> rows = gradients_.from(c * kCurveKnots, 0);
    for (std::size_t t = 0; t < frames && curve.knots >= 2; ++t) {
      const std::size_t rank = hop.ranks[c][t];
      const float pull = pulls_[c][t];
      if (rank == 0 || rank == curve.knots) {
        // On a rail or past an end, the value moves with the end knot and says nothing of the slope.
        rows[rank == 0 ? 0 : rank - 1][t] = pull;
        continue;
      }
      const float upper = pull * hop.fractions[c][t] - 1 / (curve.values[rank] - curve.values[rank - 1]);
      rows[rank - 1][t] = pull - upper;
      rows[rank][t] = upper;
    }
  }
  for (std::size_t i = 0; i < channels_; ++i) {
    for (std::size_t j = 0; j < channels_ && powers_[i] > 0; ++j) {
      float* const row = gradients_[entry(i, j)];
      const float* const psi = psi_[i];
      const float* const y = outputs_[j];
      const float own = i == j ? 1 : 0;
      for (std::size_t t = 0; t < frames; ++t) row[t] = psi[t] * y[t] - own;
    }
  }
}

KnotCounts JointStep::counts_below(std::size_t channel) const noexcept {
  KnotCounts below;
  std::partial_sum(counts_[channel].begin(), counts_[channel].end(), below.begin());
  return below;
}

Matrix<float>& JointStep::take(std::span<SensorCurve> curves, float gain) noexcept {
  step_.clear();
  promise_ = 0;
  if (frames_ > 0 && curvature_frames_ > 0) {
    const double per_frame = 1 / curvature_frames_;
    system_.fill([&](std::size_t p, std::size_t q) { return curvature_[p][q] * per_frame; });
    for (std::size_t p = 0; p < gradient_.size(); ++p) {
      solution_[p] = gradient_[p] / frames_;
      system_[p][p] += kDamping + 1e-4 * system_[p][p];
    }
    for (std::size_t c = 0; c < channels_; ++c) restrain(c, curves[c]);
    if (factor_positive(system_, system_.rows())) {
      solve_factored(system_, solution_);
      promise_ =
          std::transform_reduce(solution_.begin(), solution_.end(), gradient_.begin(), 0.0) / (2 * frames_);
      const double share = safe_gain(gain);
      for (std::size_t c = 0; c < channels_ && share > 0; ++c) bend(c, curves[c], share);
      if (share > 0) step_.fill([&](std::size_t i, std::size_t j) { return share * solution_[entry(i, j)]; });
    }
  }
  curvature_.fill([&](std::size_t p, std::size_t q) { return kCurvatureKept * curvature_[p][q]; });
  curvature_frames_ *= kCurvatureKept;
  clear_sums();
  return step_;
}

void JointStep::restrain(std::size_t channel, const SensorCurve& curve) noexcept {
  const Rows<double> block = system_.from(channel * kCurveKnots, channel * kCurveKnots);
  const KnotCounts& counts = counts_[channel];
  std::array<double, kCurveKnots> along_gain{};
  for (std::size_t k = 0; k < curve.knots; ++k) {
    along_gain[k] = curve.values[k] * (counts[k] + counts[k + 1]) / (2 * frames_);
    for (std::size_t j = 0; j <= k; ++j) block[k][j] += kGainStiffness * along_gain[k] * along_gain[j];
    if (k == 0) continue;
    const double stiffness = kDamping / std::pow(curve.values[k] - curve.values[k - 1], 2);
    block[k][k] += stiffness;
    block[k - 1][k - 1] += stiffness;
    block[k][k - 1] -= stiffness;
  }
}

double JointStep::safe_gain(double gain) const noexcept {
  double size = 0;
  for (std::size_t i = 0; i < channels_; ++i) {
    for (std::size_t j = 0; j < channels_ && powers_[i] > 0; ++j)
      size += std::pow(solution_[entry(i, j)], 2) * powers_[j] / powers_[i];
  }
  return std::isfinite(size) ? std::min(gain, kLongestJointStep / std::sqrt(size)) : 0;
}

void JointStep::bend(std::size_t channel, SensorCurve& curve, double gain) const noexcept {
  if (curve.knots < 2) return;
  const double* const change = &solution_[channel * kCurveKnots];
  // Piece by piece, so that the curve keeps rising, and then put back about its middle.
  std::array<double, kCurveKnots> values{};
  for (std::size_t k = 1; k < curve.knots; ++k) {
    const double rise = curve.values[k] - curve.values[k - 1];
    const double most = kLargestSlopeChange * rise;
    values[k] =
        values[k - 1] + std::max(rise - std::clamp(gain * (change[k] - change[k - 1]), -most, most), 1e-5);
  }
  const std::size_t middle = curve.knots / 2;
  const double offset = curve.values[middle] - gain * change[middle] - values[middle];
  for (std::size_t k = 0; k < curve.knots; ++k) curve.values[k] = static_cast<float>(values[k] + offset);
}

void JointStep::serialize(Archive& archive) {
  archive(scores_, powers_, visits_, frames_, gradient_, counts_, curvature_, curvature_frames_);
}

}  // namespace gaussline
