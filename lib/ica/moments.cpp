#include "ica/moments.hpp"

#include <algorithm>
#include <array>

#include "kernels/products.hpp"

namespace gaussline {

Moments::Moments(std::size_t channels, bool complex)
    : complex_(complex), origin_(channels), sums_(channels), products_(channels, channels) {}

void Moments::clear() noexcept {
  frames_ = 0;
  std::ranges::fill(origin_, 0.0);
  std::ranges::fill(sums_, 0.0);
  products_.clear();
}

void Moments::add(Rows<const float> x, std::size_t frames, Matrix<double>& work) noexcept {
  if (frames == 0) return;
  const std::size_t padded = round_up(frames, kPadding);
  for (std::size_t c = 0; c < sums_.size(); ++c) {
    if (frames_ == 0) origin_[c] = x[c][0];
    double* const centred = work[c];
    const float* const samples = x[c];
    const double origin = origin_[c];
    for (std::size_t t = 0; t < frames; ++t) centred[t] = samples[t] - origin;
    std::fill(centred + frames, centred + padded, 0.0);
    std::array<double, 8> partial{};  // independent sums, which the compiler can vectorise
    for (std::size_t t = 0; t < padded; t += partial.size()) {
      for (std::size_t lane = 0; lane < partial.size(); ++lane) partial[lane] += centred[t + lane];
    }
    for (const double sum : partial) sums_[c] += sum;
  }
  products<double>().add_dots(products_, work, work, sums_.size(), frames, sums_.size(), true);
  frames_ += static_cast<double>(frames);
}

void Moments::add(const Moments& other) noexcept {
  if (other.frames_ == 0) return;
  if (frames_ == 0) origin_ = other.origin_;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const double shift = other.origin_[i] - origin_[i];
    const double shifted_sum = other.sums_[i] + other.frames_ * shift;
    for (std::size_t j = 0; j <= i; ++j) {
      products_[i][j] +=
          other.products_[i][j] + shift * other.sums_[j] + shifted_sum * (other.origin_[j] - origin_[j]);
    }
    sums_[i] += shifted_sum;
  }
  frames_ += other.frames_;
}

}  // namespace gaussline
