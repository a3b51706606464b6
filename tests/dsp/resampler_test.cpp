#include <gmock/gmock.h>

#include <limits>

#include "dsp/tones.hpp"
#include "gaussline/filters.hpp"

namespace gaussline::test {
namespace {

std::vector<float> resampled(Resampler& resampler, const std::vector<float>& input,
                             std::size_t block = 4096) {
  const std::size_t channels = resampler.config().channels;
  const InputView in = interleaved(input, channels);
  std::vector<float> room(channels *
                          resampler.max_output_frames(std::max(block, resampler.lookahead_frames())));
  std::vector<float> output;
  const auto keep = [&](std::size_t frames) {
    std::copy_n(room.begin(), frames * channels, std::back_inserter(output));
  };
  for (std::size_t first = 0; first < in.frames(); first += block) {
    keep(resampler.process(in.slice(first, std::min(block, in.frames() - first)),
                           interleaved(room, channels)));
  }
  keep(resampler.flush(interleaved(room, channels)));
  return output;
}

std::vector<float> resampled(const ResamplerConfig& config, const std::vector<float>& input) {
  Resampler resampler(config);
  return resampled(resampler, input);
}

TEST(Resampler, DoublesKeepASmallSignalOnALargeOffset) {
  constexpr double kLevel = 51.5074;
  constexpr double kSize = 1e-7;
  std::vector<double> in(1000);
  for (std::size_t t = 0; t < in.size(); ++t) in[t] = kLevel + kSize * std::sin(0.1 * static_cast<double>(t));
  Resampler resampler({.input_rate_hz = 300, .output_rate_hz = 200});
  std::vector<double> out(resampler.max_output_frames(in.size()));
  const std::size_t frames = resampler.process(interleaved(in, 1), interleaved(out, 1));
  ASSERT_GT(frames, 600U);
  for (std::size_t t = 50; t < frames; ++t)
    ASSERT_NEAR((out[t] - kLevel) / kSize, std::sin(0.15 * static_cast<double>(t)), 1e-3);
}

TEST(Resampler, GivesTheSameToneAtTheNewRateWithNoDelay) {
  for (const auto& [from_hz, to_hz] : std::vector<std::pair<double, double>>{{44'100, 48'000},
                                                                             {48'000, 44'100},
                                                                             {1000, 10},
                                                                             {12.8, 100},
                                                                             {250, 250},
                                                                             {100, 100 * std::numbers::pi}}) {
    const double lower_hz = std::min(from_hz, to_hz);
    const auto frames = static_cast<std::size_t>(400 * from_hz / lower_hz);
    const double frequency_hz = 0.39 * lower_hz;
    const std::vector<float> output =
        resampled({.input_rate_hz = from_hz, .output_rate_hz = to_hz}, tone(frequency_hz, from_hz, frames));
    ASSERT_EQ(output.size(), std::ceil(static_cast<double>(frames) * to_hz / from_hz));
    EXPECT_LT(largest_difference(output, tone(frequency_hz, to_hz, output.size()), output.size() / 10), 5e-5)
        << from_hz << " to " << to_hz;
  }
}

TEST(Resampler, StaysInPhaseOverALongRun) {
  const std::vector<float> output =
      resampled({.input_rate_hz = 1000, .output_rate_hz = 333.3}, tone(100, 1000, 1'000'000));
  ASSERT_EQ(output.size(), 333'300);
  EXPECT_LT(largest_difference(output, tone(100, 333.3, output.size()), 40), 5e-5);
}

TEST(Resampler, StopsAliases) {
  for (const double frequency_hz : {126.0, 200.0, 490.0}) {
    const std::vector<float> output =
        resampled({.input_rate_hz = 1000, .output_rate_hz = 250}, tone(frequency_hz, 1000, 2000));
    EXPECT_LT(largest_difference(output, std::vector<float>(500), 40), std::pow(10, -90.0 / 20));
  }
}

TEST(Resampler, LosesNothingToAnOffset) {
  const ResamplerConfig config{.input_rate_hz = 250, .output_rate_hz = 160};
  EXPECT_EQ(resampled(config, std::vector<float>(250, 62'000.5)), std::vector<float>(160, 62'000.5));
  const double float_spacing = 1.0 / 256;
  EXPECT_LE(largest_difference(resampled(config, tone(7, 250, 2500, 62'000)), tone(7, 160, 1600, 62'000), 40),
            float_spacing);
}

TEST(Resampler, MarksOnlyTheOutputsNearestAMissingSample) {
  std::vector<float> input = tone(0.2, 100, 200, 50);
  input[0] = std::numeric_limits<float>::quiet_NaN();
  input[100] = std::numeric_limits<float>::infinity();
  const std::vector<float> output = resampled({.input_rate_hz = 100, .output_rate_hz = 300}, input);
  const std::vector<float> expected = tone(0.2, 300, 600, 50);
  for (std::size_t frame = 0; frame < 600; ++frame) {
    if (frame <= 1 || (frame >= 299 && frame <= 301)) {
      EXPECT_TRUE(std::isnan(output[frame])) << frame;
    } else {
      EXPECT_NEAR(output[frame], expected[frame], 0.01) << frame;
    }
  }
}

TEST(Resampler, GivesTheSameBitsForAnyBlocksAndAfterAFlush) {
  Resampler resampler({.channels = 2, .input_rate_hz = 160, .output_rate_hz = 250});
  const std::vector<float> input = tone(11, 160, 6000);
  const std::vector<float> whole = resampled(resampler, input);
  for (const std::size_t block : {1, 37}) EXPECT_EQ(resampled(resampler, input, block), whole);
  EXPECT_THAT(resampled(resampler, {}), testing::IsEmpty());
  EXPECT_THAT(resampled(resampler, {1, 2}), testing::ElementsAre(1, 2, 1, 2));
}

TEST(Resampler, KeepsCodesAndShortPulses) {
  EXPECT_THAT(resampled({.input_rate_hz = 1, .output_rate_hz = 2, .held_channels = {0}}, {0, 7, 0}),
              testing::ElementsAre(0, 0, 7, 7, 0, 0));
  EXPECT_THAT(
      resampled({.input_rate_hz = 3, .output_rate_hz = 1, .held_channels = {0}}, {0, 0, 0, 0, 7, 0, 0, 0, 0}),
      testing::ElementsAre(0, 7, 0));
}

TEST(Resampler, RefusesImpossibleSettingsAndShapes) {
  for (const ResamplerConfig& config : std::vector<ResamplerConfig>{
           {.channels = 0}, {.input_rate_hz = 0}, {.output_rate_hz = 1}, {.held_channels = {1}}}) {
    EXPECT_THROW(Resampler{config}, std::invalid_argument);
  }
  std::vector<float> samples(100);
  EXPECT_THROW(Resampler({.input_rate_hz = 100}).process(planar(samples, 1), planar(samples, 1)),
               std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
