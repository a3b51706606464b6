#include "dsp/fft.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "support/allocations.hpp"
#include "support/signals.hpp"

namespace gaussline::test {
namespace {

TEST(Fft, MatchesTheDefinitionWithoutAllocating) {
  Random random(1);
  for (const std::size_t size : {2, 7, 60, 64, 512}) {
    std::vector<std::complex<double>> x(size);
    for (auto& value : x) value = {random.normal(), random.normal()};
    Fft fft(size);
    std::span<const std::complex<double>> transform;
    EXPECT_EQ(allocations_in([&] { transform = fft.forward(x); }).calls, 0U);
    ASSERT_EQ(transform.size(), size);
    const double step = -2 * std::numbers::pi / static_cast<double>(size);
    for (std::size_t k = 0; k < size; ++k) {
      std::complex<double> sum;
      for (std::size_t t = 0; t < size; ++t)
        sum += x[t] * std::polar(1.0, step * static_cast<double>(k * t % size));
      ASSERT_LT(std::abs(transform[k] - sum), 1e-11) << size;
    }
  }
}

}  // namespace
}  // namespace gaussline::test
