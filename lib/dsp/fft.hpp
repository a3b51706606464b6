// The discrete Fourier transform, X[k] = sum x[t] exp(-2 pi j k t / size), by Eigen's KISS FFT. liquid-dsp's
// would bring FFTW, and so the GPL, into the core.
#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace gaussline {

/// It allocates only when built.
class Fft {
 public:
  /// At least 2. Sizes with only small prime factors are the fast ones.
  explicit Fft(std::size_t size);
  ~Fft();

  /// Takes `size` values. The result holds until the next call.
  std::span<const std::complex<double>> forward(std::span<const std::complex<double>> x) noexcept;

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
  std::vector<std::complex<double>> transform_;
};

}  // namespace gaussline
