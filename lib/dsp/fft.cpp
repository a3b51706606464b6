#include "dsp/fft.hpp"

#include <unsupported/Eigen/FFT>

namespace gaussline {

struct Fft::Plan : Eigen::FFT<double> {};

Fft::Fft(std::size_t size) : plan_(std::make_unique<Plan>()), transform_(size) {
  // Eigen makes its tables at the first use.
  const std::vector<std::complex<double>> zeros(size);
  plan_->fwd(transform_.data(), zeros.data(), std::ssize(zeros));
}

Fft::~Fft() = default;

std::span<const std::complex<double>> Fft::forward(std::span<const std::complex<double>> x) noexcept {
  plan_->fwd(transform_.data(), x.data(), std::ssize(transform_));
  return transform_;
}

}  // namespace gaussline
