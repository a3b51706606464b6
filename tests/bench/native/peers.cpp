// The peers that no package offers, written to be as fast as they can be.
#include <algorithm>
#include <array>
#include <numeric>

#include "cpu_seconds.hpp"
#include "kernels/kernels.hpp"
#include "wide_tree_rank.hpp"

namespace gaussline::test {

/// CPU seconds, taken as a stage's are: in blocks, and without the construction.
extern "C" double time_rolling_rank(const float* x, std::size_t count, std::size_t window, float full_scale) {
  WideTreeRank rank(window, full_scale);
  std::array<float, 4096> out{};
  const double start = cpu_seconds();
  for (std::size_t first = 0; first < count; first += out.size())
    rank.process(x + first, out.data(), std::min(out.size(), count - first));
  return cpu_seconds() - start;
}

/// What the Price analyser predicts, found by running a clipper, the cheapest device to simulate. The
/// distortion's spectrum needs the gain first, so it takes a second pass. `x` has unit variance and lasts a
/// whole number of runs. The result is a checksum, which keeps the work from being optimised away.
extern "C" double simulate_clipper(const float* x, std::size_t count, float drive, bool with_spectra) {
  constexpr std::size_t kRun = 2048;
  const auto clip = [drive](float sample) { return std::min(std::max(drive * sample, -1.0F), 1.0F); };
  std::array<double, 3> moments{};
  for (const float* run = x; run != x + count; run += kRun) {
    float sum = 0;
    float power = 0;
    float cross = 0;
#pragma omp simd reduction(+ : sum, power, cross) simdlen(16)
    for (std::size_t t = 0; t < kRun; ++t) {
      const float output = clip(run[t]);
      sum += output;
      power += output * output;
      cross += output * run[t];
    }
    moments = {moments[0] + sum, moments[1] + power, moments[2] + cross};
  }
  double checksum = std::reduce(moments.begin(), moments.end());
  if (!with_spectra) return checksum;
  for (const float gain : {0.0F, static_cast<float>(moments[2] / count)}) {
    std::array<float, kLagsAtOnce + kRun> y{};
    std::array<double, kLagsAtOnce> products{};
    for (const float* run = x; run != x + count; run += kRun) {
      std::copy(y.end() - kLagsAtOnce, y.end(), y.begin());
      for (std::size_t t = 0; t < kRun; ++t) y[kLagsAtOnce + t] = clip(run[t]) - gain * run[t];
      kernels().correlate(&y[kLagsAtOnce], &y[kLagsAtOnce - 1], kRun, products);
    }
    checksum += std::reduce(products.begin(), products.end());
  }
  return checksum;
}

}  // namespace gaussline::test
