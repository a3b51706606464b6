#include "base/even_sample.hpp"

#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <limits>
#include <numbers>

namespace gaussline::test {
namespace {

TEST(EvenSample, TakesOnePlaceFromEachStretch) {
  EXPECT_EQ(even_places(3, 10), (std::vector<std::size_t>{0, 1, 2}));
  EXPECT_TRUE(even_places(0, 10).empty());
  for (const std::size_t size : {101, 150, 1000, 99999}) {
    const std::vector<std::size_t> places = even_places(size, 100);
    ASSERT_EQ(places.size(), 100U);
    EXPECT_EQ(std::ranges::adjacent_find(places, std::greater_equal()), places.end());
    EXPECT_LT(places.back(), size);
    for (std::size_t k = 0; k < places.size(); ++k) {
      const double stretch = static_cast<double>(size) / 100;
      EXPECT_NEAR(static_cast<double>(places[k]), (static_cast<double>(k) + 0.5) * stretch, stretch / 2 + 1);
    }
  }
  for (std::uint64_t k = 1ULL << 40; k < (1ULL << 40) + 100; ++k) EXPECT_EQ(even_place(k, 1, 48) / 48, k);
}

// A plain stride would catch a tone whose period divides it at one phase, and give a mean of 1.
TEST(EvenSample, NoPeriodLinesUp) {
  const std::vector<std::size_t> places = even_places(48000, 1000);
  for (int period = 2; period <= 200; ++period) {
    std::complex<double> mean;
    for (const std::size_t place : places)
      mean += std::polar(1e-3, 2 * std::numbers::pi * static_cast<double>(place) / period);
    EXPECT_LT(std::abs(mean), 3 / std::sqrt(1000.0)) << period;
  }
}

TEST(EvenSample, LeavesOutWhatIsNotFinite) {
  const std::array values{1.0, std::numeric_limits<double>::quiet_NaN(), 2.0,
                          std::numeric_limits<double>::infinity()};
  std::array<double, 6> room{};
  const auto few = even_sample<double>(
      values.size(), [&](std::size_t t) { return values.at(t); }, room);
  EXPECT_TRUE(std::ranges::equal(few, std::array{1.0, 2.0}));
  const auto many = even_sample<double>(
      60, [](std::size_t t) { return std::floor(static_cast<double>(t) / 10); }, room);
  EXPECT_TRUE(std::ranges::equal(many, std::array{0.0, 1.0, 2.0, 3.0, 4.0, 5.0}));
}

}  // namespace
}  // namespace gaussline::test
