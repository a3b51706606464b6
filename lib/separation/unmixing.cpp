#include "separation/unmixing.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/products.hpp"

namespace gaussline {

Unmixing::Unmixing(std::size_t outputs, std::size_t channels)
    : filters_(outputs, channels),
      patterns_(outputs, channels),
      change_(outputs, channels),
      wide_(outputs, channels),
      overlap_(outputs, outputs) {
  reset();
}

void Unmixing::reset() noexcept {
  filters_.set_identity();
  patterns_.set_identity();
  staleness_ = 0;
}

void Unmixing::set(const Matrix<float>& filters, const Matrix<double>& patterns) noexcept {
  filters_ = filters;
  patterns_ = patterns;
  staleness_ = 0;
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
  staleness_ = static_cast<float>(shared);
  update_patterns(0.1F);
}

void Unmixing::move(Matrix<float>& step, float size) noexcept {
  // The diagonal of exp(-step). Without it, noisy steps would inflate B without end.
  for (std::size_t i = 0; i < step.rows(); ++i) {
    float second_order = 0;
    for (std::size_t j = 0; j < step.rows(); ++j) second_order += step[i][j] * step[j][i];
    step[i][i] = -second_order / 2;
  }
  // The iteration below converges only from a norm under 1.
  if (staleness_ + size > 0.6F) update_patterns(0.1F);
  multiply(change_, step, filters_);
  filters_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c] - change_[i][c]; });
  staleness_ += size * (1 + staleness_);
}

// Newton's iteration for an inverse, A <- A (2 I - B A), which squares the error.
bool Unmixing::update_patterns(float tolerance) noexcept {
  staleness_ = std::min(0.9F, staleness_);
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

bool Unmixing::spare(std::size_t output) const noexcept {
  return std::ranges::all_of(filters_.row(output), [](float weight) { return weight == 0; });
}

}  // namespace gaussline
