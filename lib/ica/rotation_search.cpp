#include "ica/rotation_search.hpp"

#include <algorithm>
#include <cmath>

#include "ica/contrast_fit.hpp"
#include "ica/inverse_root.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kMostTurns = 20;
/// 1 - cos of the largest turn: about a degree, which the tracker soon takes out.
constexpr double kConverged = 2e-4;
/// In radians, over the number of outputs.
constexpr double kTilt = 0.3;
/// The mean of the even contrast, which is 0.84 for a Gaussian, when a signal is nearly always at rest.
constexpr double kSparseEven = 0.95;

template <class T>
void normalise(std::span<T> row) {
  double sum = 0;
  for (const T element : row) sum += element * element;
  if (sum == 0) return;
  const double scale = 1 / std::sqrt(sum);
  for (T& element : row) element *= scale;
}

}  // namespace

RotationSearch::RotationSearch(std::size_t outputs, std::size_t channels, bool complex)
    : moments_(channels, complex),
      filters_(outputs, channels),
      contrasts_(outputs),
      correlations_(outputs, outputs),
      principal_(channels),
      eigen_(outputs),
      work_(channels, kHopFrames),
      outputs_(outputs, kHopFrames),
      contrasted_(outputs, kHopFrames),
      covariance_(channels, channels),
      wide_(outputs, channels),
      weighted_(outputs, channels),
      rotation_(outputs, outputs),
      square_(outputs, outputs),
      root_(outputs, outputs) {}

void RotationSearch::start() noexcept {
  passes_ = rank_ = 0;
  moments_.clear();
  filters_.clear();
  correlations_.clear();
  std::ranges::fill(contrasts_, Contrast{});
}

void RotationSearch::add(Rows<const float> x) noexcept {
  passes_ == 0 ? moments_.add(x, kHopFrames, work_) : accumulate(x);
}

bool RotationSearch::end_pass(const InputScreen& screen, const Unmixing& present) noexcept {
  if (passes_++ > 0) return turn() || passes_ > kMostTurns;
  whiten(screen, present);
  return rank_ < 2;
}

void RotationSearch::whiten(const InputScreen& screen, const Unmixing& present) noexcept {
  rank_ = std::min(principal_.compute(moments_, screen.channels()), filters_.rows());
  filters_.fill([&](std::size_t i, std::size_t c) { return i < rank_ ? principal_.whitening(i, c) : 0; });
  // The nearest rotation to the present outputs, spare ones aside.
  cross_covariance(present.filters(), filters_);
  std::size_t taken = 0;
  for (std::size_t i = 0; i < filters_.rows() && taken < rank_; ++i) {
    if (present.spare(i)) continue;
    std::ranges::copy(rotation_.row(i), square_[taken]);
    normalise(square_.row(taken++));
  }
  rotation_.fill([&](std::size_t i, std::size_t j) {
    return (i < taken ? square_[i][j] : 0) + (i == j ? 0.01 : 0);  // the nudge keeps it invertible
  });
  // A tracker that has stalled sits half way between two sources, where the iteration would not move either.
  const double tilt = moments_.complex() ? 0 : kTilt / static_cast<double>(rank_);
  for (std::size_t i = 0; i < taken; ++i) {
    for (std::size_t other = 0; other < taken; ++other) {
      const double share = other == i ? 0 : other < i ? tilt : -tilt;
      for (std::size_t j = 0; j < rank_; ++j) rotation_[i][j] += share * square_[other][j];
    }
  }
  apply_rotation();
}

void RotationSearch::accumulate(Rows<const float> x) noexcept {
  const Kernels& k = kernels();
  k.floats.multiply(outputs_, filters_, x, rank_, filters_.columns(), kHopFrames);
  for (std::size_t i = 0; i < rank_; ++i) {
    Contrast& contrast = contrasts_[i];
    k.centre(outputs_[i], contrast.offset, outputs_[i], kHopFrames);
    const ContrastSums hop =
        k.contrast(outputs_[i], contrast.odd_weight, contrast.even_weight, contrasted_[i], kHopFrames);
    if (contrast.sparse) {
      std::transform(outputs_[i], outputs_[i] + kHopFrames, contrasted_[i],
                     [](float y) { return y * (y * y - 3); });
    }
    ContrastSums& sums = contrast.sums;
    sums = {sums.odd + hop.odd, sums.even + hop.even, sums.even_squared + hop.even_squared,
            sums.even_times_odd + hop.even_times_odd};
  }
  k.floats.add_dots(correlations_, contrasted_, outputs_, rank_, kHopFrames, rank_, false);
}

bool RotationSearch::turn() noexcept {
  moments_.complex() ? aim_complex() : aim_real();
  correlations_.clear();
  apply_rotation();
  double least_kept = 1;
  for (std::size_t i = 0; i < rank_; ++i) least_kept = std::min(least_kept, square_[i][i]);
  return passes_ > 2 && least_kept > 1 - kConverged;
}

void RotationSearch::aim_real() noexcept {
  const double per_frame = 1 / moments_.frames();
  rotation_.set_identity();
  for (std::size_t i = 0; i < rank_; ++i) {
    Contrast& contrast = contrasts_[i];
    const ContrastSums& sums = contrast.sums;
    const ContrastFit fit(sums.odd * per_frame, sums.even * per_frame, sums.even_squared * per_frame,
                          sums.even_times_odd * per_frame);

    for (std::size_t j = 0; j < rank_; ++j) rotation_[i][j] = correlations_[i][j] * per_frame;
    if (!contrast.sparse)
      rotation_[i][i] -= contrast.odd_weight * fit.odd_slope + contrast.even_weight * fit.even_slope;
    const double sign = rotation_[i][i] < 0 ? -1 : 1;
    for (double& element : rotation_.row(i)) element *= sign;
    normalise(rotation_.row(i));
    // A row counts for as much as its output is clearly not Gaussian, within limits that keep this solvable.
    const double emphasis = std::sqrt(std::clamp(fit.clarity, 1e-3, 1.0));
    for (double& element : rotation_.row(i)) element *= emphasis;
    contrast = {.odd_weight = static_cast<float>(fit.odd_weight),
                .even_weight = static_cast<float>(fit.even_weight),
                .sparse = sums.even * per_frame > kSparseEven};
  }
}

void RotationSearch::aim_complex() noexcept {
  const double per_frame = 1 / moments_.frames();
  // Non-circular outputs are not white as real ones, so E g' multiplies their covariance and not I.
  covariance_.fill([&](std::size_t i, std::size_t j) { return moments_.real_covariance(i, j); });
  wide_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c]; });
  multiply(weighted_, wide_, covariance_);
  dots(square_, weighted_, wide_);
  rotation_.fill([&](std::size_t i, std::size_t j) -> double {
    if (i >= rank_ || j >= rank_) return i == j ? 1 : 0;
    const ContrastSums& sums = contrasts_[i].sums;
    return (correlations_[i][j] - (2 * sums.even_squared - sums.even) * square_[i][j]) * per_frame;
  });
  make_complex(rotation_);
  for (std::size_t i = 0; i < rank_; ++i) {
    const double clarity = rotation_[i][i];
    const double emphasis = std::copysign(std::clamp(10 * std::abs(clarity), 0.03, 1.0), clarity);
    normalise(rotation_.row(i));
    for (double& element : rotation_.row(i)) element *= emphasis;
    contrasts_[i] = {};
  }
}

// Leaves (R R')^-1/2 R, the nearest orthogonal matrix to R = `rotation_`, in `square_`.
void RotationSearch::apply_rotation() noexcept {
  dots(square_, rotation_, rotation_);
  if (!eigen_.compute(square_) || !(eigen_.values().back() > 1e-14)) {
    square_.set_identity();
  } else {
    inverse_root(eigen_, square_, root_);
    multiply(square_, root_, rotation_);
  }
  wide_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c]; });
  multiply(weighted_, square_, wide_);
  filters_.fill([&](std::size_t i, std::size_t c) { return i < rank_ ? weighted_[i][c] : 0; });
  for (std::size_t i = 0; i < rank_; ++i) {
    double offset = 0;
    for (std::size_t c = 0; c < filters_.columns(); ++c) offset += weighted_[i][c] * moments_.mean(c);
    contrasts_[i].offset = static_cast<float>(offset);
  }
}

const Matrix<double>& RotationSearch::times_covariance(const Matrix<float>& filters) noexcept {
  covariance_.fill([&](std::size_t i, std::size_t j) { return moments_.covariance(i, j); });
  wide_.fill([&](std::size_t i, std::size_t c) { return filters[i][c]; });
  multiply(weighted_, wide_, covariance_);
  return weighted_;
}

// Leaves b in `wide_`.
void RotationSearch::cross_covariance(const Matrix<float>& a, const Matrix<float>& b) noexcept {
  times_covariance(a);
  wide_.fill([&](std::size_t i, std::size_t c) { return b[i][c]; });
  dots(rotation_, weighted_, wide_);
}

void RotationSearch::serialize(Archive& archive) {
  archive.within(rank_, 0, filters_.rows());
  archive(passes_, moments_, filters_, correlations_);
  for (Contrast& contrast : contrasts_) {
    ContrastSums& sums = contrast.sums;
    archive(contrast.odd_weight, contrast.even_weight, contrast.sparse, contrast.offset, sums.odd, sums.even,
            sums.even_squared, sums.even_times_odd);
  }
}

}  // namespace gaussline
