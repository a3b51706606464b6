#include "ica/unmixing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "gaussline/stage.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr float kLongestStep = 0.4F;
/// The iteration for A converges only from an error under 1.
constexpr float kMostStaleness = 0.8F;

/// The Frobenius norm that a map of the outputs would have if they all had unit variance.
float unit_norm(const Matrix<float>& map, std::span<const float> powers) noexcept {
  std::array<float, kMaxMatrixChannels> columns;
  float* const sums = columns.data();
  for (std::size_t j = 0; j < powers.size(); ++j) sums[j] = 0;
  for (std::size_t i = 0; i < powers.size(); ++i) {
    const float inverse_power = 1 / powers[i];
    const float* const row = map[i];
    for (std::size_t j = 0; j < powers.size(); ++j) sums[j] += row[j] * row[j] * inverse_power;
  }
  float sum = 0;
  for (std::size_t j = 0; j < powers.size(); ++j) sum += sums[j] * powers[j];
  return std::sqrt(sum);
}

}  // namespace

Unmixing::Unmixing(std::size_t outputs, std::size_t channels)
    : filters_(outputs, channels),
      patterns_(outputs, channels),
      motion_(outputs, outputs),
      change_(outputs, channels),
      wide_(outputs, channels),
      overlap_(outputs, outputs) {
  reset();
}

void Unmixing::reset() noexcept {
  filters_.set_identity();
  patterns_.set_identity();
  set_staleness(0);
}

void Unmixing::set(const Matrix<float>& filters, const Matrix<double>& patterns) noexcept {
  filters_ = filters;
  patterns_ = patterns;
  set_staleness(0);
}

void Unmixing::fit_patterns(const Matrix<double>& filters_times_covariance) noexcept {
  wide_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c]; });
  dots(overlap_, filters_times_covariance, wide_);
  // Uncorrelated outputs make each regression a division; the iteration mends what little they share.
  double shared = 0;
  for (std::size_t i = 0; i < overlap_.rows(); ++i) {
    if (!spare(i) && !(overlap_[i][i] > 0)) return;
    double row = 0;
    for (std::size_t j = 0; j < overlap_.rows(); ++j) {
      if (j == i || overlap_[i][j] == 0) continue;
      row += std::abs(overlap_[i][j]) / std::sqrt(overlap_[i][i] * overlap_[j][j]);
    }
    shared = std::max(shared, row);
  }
  if (!(shared < 0.9)) return;
  patterns_.fill([&](std::size_t i, std::size_t c) {
    return overlap_[i][i] > 0 ? filters_times_covariance[i][c] / overlap_[i][i] : 0;
  });
  set_staleness(static_cast<float>(shared));
  update_patterns(0.1F);
}

void Unmixing::set_staleness(float staleness) noexcept {
  staleness_ = staleness;
  motion_.clear();
  motion_size_ = 0;
}

void Unmixing::move(Matrix<float>& step, std::span<const float> powers) noexcept {
  float size = unit_norm(step, powers);
  if (!(size > 0) || std::isinf(size)) return;
  if (size > kLongestStep) {
    step.fill([&](std::size_t i, std::size_t j) { return kLongestStep / size * step[i][j]; });
    size = kLongestStep;
  }
  // The diagonal of exp(-step). Without it, noisy steps would inflate B without end.
  for (std::size_t i = 0; i < step.rows(); ++i) {
    float second_order = 0;
    for (std::size_t j = 0; j < step.rows(); ++j) second_order += step[i][j] * step[j][i];
    step[i][i] = -second_order / 2;
  }
  if (staleness_ + motion_size_ + size > kMostStaleness) update_patterns(0.2F);
  multiply(change_, step, filters_);
  filters_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c] - change_[i][c]; });
  // Successive steps mostly cancel, so their sum says far more than the sum of their sizes would.
  motion_.fill([&](std::size_t i, std::size_t j) { return motion_[i][j] + step[i][j]; });
  motion_size_ = unit_norm(motion_, powers);
  staleness_ += size * size / 2;
}

void Unmixing::rearrange(const Matrix<double>& moves) noexcept {
  update_patterns(1e-4F);
  multiply(wide_, moves, patterns_);
  std::swap(wide_, patterns_);
  motion_.fill([&](std::size_t i, std::size_t j) { return moves[i][j]; });
  multiply(change_, motion_, filters_);
  std::swap(change_, filters_);
  set_staleness(staleness_);
}

void Unmixing::standardise(std::span<const float> powers) noexcept {
  update_patterns(1e-4F);
  filters_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c] / std::sqrt(powers[i]); });
  patterns_.fill([&](std::size_t i, std::size_t c) { return patterns_[i][c] * std::sqrt(powers[i]); });
}

// Newton's iteration for an inverse, A <- A (2 I - B A), which squares the error.
bool Unmixing::update_patterns(float tolerance) noexcept {
  if (staleness_ + motion_size_ <= tolerance) return true;
  set_staleness(std::min(0.9F, staleness_ + motion_size_));
  for (; staleness_ > tolerance; staleness_ *= staleness_) {
    wide_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c]; });
    dots(overlap_, patterns_, wide_);
    for (std::size_t i = 0; i < overlap_.rows(); ++i) {
      if (!(std::abs(overlap_[i][i]) < 2)) return false;
    }
    multiply(wide_, overlap_, patterns_);
    patterns_.fill([&](std::size_t i, std::size_t c) { return 2 * patterns_[i][c] - wide_[i][c]; });
  }
  return true;
}

void Unmixing::refine_patterns() noexcept {
  staleness_ = std::max(staleness_, 0.01F);  // rounding in B has moved it too
  update_patterns(1e-7F);
}

double Unmixing::pattern_length(std::size_t output) const noexcept {
  const auto pattern = patterns_.row(output);
  return std::sqrt(std::transform_reduce(pattern.begin(), pattern.end(), pattern.begin(), 0.0));
}

void Unmixing::serialize(Archive& kept, Archive* scratch) {
  kept(filters_, patterns_);
  if (scratch != nullptr) return (*scratch)(motion_, motion_size_, staleness_);
  set_staleness(kMostStaleness);
  update_patterns(1e-4F);
}

bool Unmixing::spare(std::size_t output) const noexcept {
  return std::ranges::all_of(filters_.row(output), [](float weight) { return weight == 0; });
}

}  // namespace gaussline
