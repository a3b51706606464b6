#include <gmock/gmock.h>

#include <limits>

#include "dsp/tones.hpp"
#include "gaussline/filter.hpp"

namespace gaussline::test {
namespace {

std::vector<float> filtered(const FilterConfig& config, std::vector<float> samples) {
  const OutputView view = interleaved(samples, config.channels);
  EXPECT_TRUE(Filter(config).process(view, view));
  return samples;
}

/// Over the last two of `seconds`.
double measured_gain(const FilterConfig& config, double frequency_hz, double seconds, double offset = 0) {
  const auto frames = static_cast<std::size_t>(seconds * config.rate_hz);
  const std::vector<float> output = filtered(config, tone(frequency_hz, config.rate_hz, frames, offset));
  return amplitude_at(std::span(output).last(static_cast<std::size_t>(2 * config.rate_hz)), frequency_hz,
                      config.rate_hz);
}

double warped(double frequency_hz, double corner_hz, double rate_hz) {
  return std::tan(std::numbers::pi * frequency_hz / rate_hz) /
         std::tan(std::numbers::pi * corner_hz / rate_hz);
}

TEST(Filter, HasButterworthGains) {
  for (const std::size_t order : {2, 4, 16}) {
    for (const double frequency_hz : {2.0, 9.0, 10.0, 30.0, 40.0, 45.0, 120.0}) {
      const double exponent = 2 * static_cast<double>(order);
      const double expected = 1 / std::sqrt((1 + std::pow(warped(frequency_hz, 10, 250), -exponent)) *
                                            (1 + std::pow(warped(frequency_hz, 40, 250), exponent)));
      const FilterConfig config{.rate_hz = 250, .highpass_hz = 10, .lowpass_hz = 40, .order = order};
      EXPECT_NEAR(measured_gain(config, frequency_hz, 10), expected, 1e-5) << order << " " << frequency_hz;
    }
  }
}

TEST(Filter, HasNotchGains) {
  for (const double frequency_hz : {10.0, 49.0, 49.5, 50.0, 51.0, 100.0, 120.0}) {
    double expected = 1;
    for (const double notch_hz : {50.0, 100.0}) {
      const double w = warped(frequency_hz, notch_hz, 500);
      expected *= std::abs(1 - w * w) / std::hypot(1 - w * w, w / 30);
    }
    EXPECT_NEAR(measured_gain({.rate_hz = 500, .notches_hz = {50, 100}}, frequency_hz, 10), expected, 1e-5);
  }
}

TEST(Filter, IsAccurateAtALowCutoffUnderALargeOffset) {
  EXPECT_NEAR(measured_gain({.rate_hz = 48'000, .highpass_hz = 0.5}, 0.5, 14, 1e4), std::sqrt(0.5), 1e-4);
}

TEST(Filter, StartsInSteadyState) {
  const std::vector<float> level(500, 62'000);
  EXPECT_THAT(filtered({.rate_hz = 250, .highpass_hz = 1, .lowpass_hz = 40}, level), testing::Each(0));
  EXPECT_EQ(filtered({.rate_hz = 250, .lowpass_hz = 40, .notches_hz = {50}}, level), level);
}

TEST(Filter, MarksOnlyTheMissingSamples) {
  const FilterConfig config{.rate_hz = 1000, .highpass_hz = 0.5, .lowpass_hz = 100};
  std::vector<float> input = tone(2, 1000, 2000, 100);
  const std::vector<float> expected = filtered(config, input);
  input[500] = std::numeric_limits<float>::infinity();
  input.insert(input.begin(), std::numeric_limits<float>::quiet_NaN());
  std::vector<float> output = filtered(config, input);
  EXPECT_TRUE(std::isnan(output[0]) && std::isnan(output[501]));
  output[501] = expected[500];
  EXPECT_LT(largest_difference(std::span(output).subspan(1), expected), 0.01);
}

TEST(Filter, KeepsChannelsApartAcrossBlocksResetsAndSaves) {
  FilterConfig config{.rate_hz = 250, .highpass_hz = 1, .notches_hz = {50}};
  std::vector<float> input;
  std::vector<float> expected;
  for (const double frequency_hz : {3.0, 48.0}) {
    const std::vector<float> channel = tone(frequency_hz, 250, 300, frequency_hz);
    std::ranges::copy(channel, std::back_inserter(input));
    std::ranges::copy(filtered(config, channel), std::back_inserter(expected));
  }
  config.channels = 2;
  Filter filter(config);
  std::vector<float> output(input.size());
  filter.process(planar(input, 2), planar(output, 2));
  filter.reset();
  for (std::size_t first = 0; first < 300; first += 3) {
    filter.process(planar(input, 2).slice(first, 3), planar(output, 2).slice(first, 3));
    filter = Filter::load(filter.save());
  }
  EXPECT_EQ(output, expected);
  EXPECT_FALSE(filter.process(planar(input, 1), planar(output, 1)));
}

TEST(Filter, RefusesImpossibleSettings) {
  for (const FilterConfig& config : std::vector<FilterConfig>{{.channels = 0},
                                                              {.rate_hz = 0},
                                                              {.highpass_hz = -1},
                                                              {.lowpass_hz = 24'000},
                                                              {.highpass_hz = 40, .lowpass_hz = 10},
                                                              {.order = 3},
                                                              {.notches_hz = {0}},
                                                              {.notch_q = 0}}) {
    EXPECT_THROW(Filter{config}, std::invalid_argument);
  }
}

}  // namespace
}  // namespace gaussline::test
