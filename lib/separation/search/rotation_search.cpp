#include "separation/search/rotation_search.hpp"

#include <algorithm>
#include <cmath>

#include "ica/contrast_fit.hpp"
#include "ica/inverse_root.hpp"
#include "ica/matching.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kMostTurns = 20;
/// 1 - cos of the largest turn: 2 degrees, which the tracker soon takes out.
constexpr double kConverged = 5e-4F;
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
      root_(outputs, outputs),
      slots_(outputs),
      candidates_(outputs) {}

void RotationSearch::start(std::uint64_t first_hop, std::size_t hops, bool first, bool tilted) noexcept {
  first_ = first;
  tilted_ = tilted;
  phase_ = Phase::kMeasuring;
  first_hop_ = first_hop;
  hops_ = hops;
  hops_done_ = turns_ = rank_ = 0;
  moments_.clear();
  filters_.clear();
  correlations_.clear();
  std::ranges::fill(contrasts_, Contrast{});
}

bool RotationSearch::advance(const LearningWindow& window, const InputScreen& screen,
                             const Unmixing& present) noexcept {
  if (phase_ == Phase::kOrdering) {
    if (!first_) order_like(present.filters());
    return true;
  }
  if (hops_done_ < hops_) {
    const Rows<const float> x = window.hop(first_hop_ + hops_done_++);
    phase_ == Phase::kMeasuring ? moments_.add(x, kHopFrames, work_) : accumulate(x);
    return false;
  }
  hops_done_ = 0;
  if (phase_ == Phase::kMeasuring) {
    whiten(screen, present);
    phase_ = rank_ > 1 ? Phase::kTurning : Phase::kOrdering;
  } else if (turn() || ++turns_ >= kMostTurns || window.hops() >= first_hop_ + window.capacity()) {
    phase_ = Phase::kOrdering;  // also when the stretch is about to leave the window
  }
  return false;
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
  const double tilt = moments_.complex() || !tilted_ ? 0 : kTilt / static_cast<double>(rank_);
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
  return turns_ > 0 && least_kept > 1 - kConverged;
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

void RotationSearch::order_like(const Matrix<float>& present) noexcept {
  cross_covariance(present, filters_);
  for (std::size_t i = 0; i < rotation_.rows(); ++i) normalise(rotation_.row(i));
  moments_.complex() ? take_phases() : reorder(rotation_);
}

void RotationSearch::take_phases() noexcept {
  square_.fill([&](std::size_t i, std::size_t j) {
    const double* const upper = rotation_[i - i % 2] + j - j % 2;
    return i % 2 == j % 2 ? std::hypot(upper[0], upper[1]) : 0;
  });
  reorder(square_);
  for (std::size_t k = 0; k < slots_.size(); ++k) {
    const std::size_t i = slots_[k];
    const std::size_t j = candidates_[k];
    if (i % 2 != 0 || !(square_[i][j] > 0)) continue;
    turn_phase(filters_[i], filters_[i + 1], filters_.columns(),
               static_cast<float>(rotation_[i][j] / square_[i][j]),
               static_cast<float>(-rotation_[i][partner(j)] / square_[i][j]));
  }
}

void RotationSearch::reorder(const Matrix<double>& likeness) noexcept {
  wide_.fill([&](std::size_t i, std::size_t c) { return filters_[i][c]; });
  match_greedily(likeness, slots_, candidates_);
  for (std::size_t k = 0; k < slots_.size(); ++k) {
    const double sign = likeness[slots_[k]][candidates_[k]] < 0 ? -1 : 1;
    for (std::size_t c = 0; c < filters_.columns(); ++c) {
      filters_[slots_[k]][c] = static_cast<float>(sign * wide_[candidates_[k]][c]);
    }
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

double RotationSearch::log_correlation_determinant(const Matrix<float>& filters,
                                                   std::vector<double>& powers) noexcept {
  cross_covariance(filters, filters);
  for (std::size_t i = 0; i < powers.size(); ++i) powers[i] = rotation_[i][i];
  square_.fill([&](std::size_t i, std::size_t j) {
    const double scale = powers[i] * powers[j];
    return i == j ? 1 : scale > 0 ? rotation_[i][j] / std::sqrt(scale) : 0;
  });
  if (!eigen_.compute(square_)) return -1e9;
  double sum = 0;
  for (const double value : eigen_.values()) sum += std::log(std::max(value, 1e-12));
  return sum;
}

void RotationSearch::serialize(Archive& archive) {
  archive.within(phase_, Phase::kMeasuring, Phase::kOrdering);
  archive.within(hops_, 1, kMaxWindowFrames / kHopFrames);
  archive.within(rank_, 0, filters_.rows());
  archive(first_, tilted_, first_hop_, hops_done_, turns_, moments_, filters_, correlations_);
  for (Contrast& contrast : contrasts_) {
    ContrastSums& sums = contrast.sums;
    archive(contrast.odd_weight, contrast.even_weight, contrast.sparse, contrast.offset, sums.odd, sums.even,
            sums.even_squared, sums.even_times_odd);
  }
}

}  // namespace gaussline
