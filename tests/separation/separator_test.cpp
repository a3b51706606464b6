// Steady mixtures, and what `status` says of them.
#include "gaussline/separator.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "support/measures.hpp"

namespace gaussline::test {
namespace {

TEST(Separator, NeedsNoWordOnTheSourcesShapes) {
  // With N frames, no method does much better than 10 log10(N / sources) dB on Laplacians.
  const std::vector<std::pair<std::vector<Shape>, double>> cases{
      {std::vector(8, Shape::kLaplace), 33},
      {std::vector(4, Shape::kUniform), 42},
      {std::vector(4, Shape::kSkewed), 37},
      {{Shape::kLaplace, Shape::kUniform, Shape::kExponential, Shape::kBimodal, Shape::kNormal}, 35}};
  Random random(1);
  for (const auto& [shapes, db] : cases) {
    const Signal s = sources(shapes, 32768, random);
    Separator separator({.channels = s.channels});
    EXPECT_GT(separation_db(through(separator, mix(random_mixing(s.channels, random), s)), s), db);
    EXPECT_TRUE(separator.status().separated) << db;
    EXPECT_LT(separator.status().dependence, 0.02);
  }
}

TEST(Separator, SeparatesRealTalkersWithAndWithoutSensorNoise) {
  Random random(2);
  const Signal s = talkers(3, 80000);
  Signal x = mix(random_mixing(3, random), s);
  Separator clean({.channels = 3, .rate_hz = 8000});
  EXPECT_GT(separation_db(through(clean, x), s), 45);
  EXPECT_TRUE(clean.status().separated);

  Signal noisy = x;
  for (float& sample : noisy.samples) sample += static_cast<float>(0.003 * random.normal());
  Separator separator({.channels = 3, .rate_hz = 8000});
  through(separator, noisy);
  EXPECT_GT(separation_db(mix(from_rows(separator.unmixing(), 3), x), s), 35);  // what is left of the others
}

TEST(Separator, TellsGaussiansApartByTheirSpectra) {
  Random random(3);
  Signal s = sources({Shape::kNormal, Shape::kNormal}, 32768, random);
  colour(s[0], 0.9);
  colour(s[1], -0.5);
  Separator separator({.channels = 2});
  EXPECT_GT(separation_db(through(separator, mix(random_mixing(2, random), s)), s), 35);
  EXPECT_TRUE(separator.status().separated);
}

TEST(Separator, SaysThatTwoLikeGaussiansAreNotSeparated) {
  for (const auto& [rate_hz, pole] : {std::pair{48000.0, 0.0}, {48000.0, 0.9}, {250.0, 0.0}}) {
    Random random(4);
    Signal s = sources({Shape::kNormal, Shape::kNormal, Shape::kUniform}, 24576, random);
    colour(s[0], pole);
    colour(s[1], pole);
    Separator separator({.channels = 3, .rate_hz = rate_hz});
    const Signal y = through(separator, mix(random_mixing(3, random), s));
    const std::size_t uniform = best_output(y, s, 2, 20000, 4096);
    const SeparatorStatus& status = separator.status();
    EXPECT_FALSE(status.separated);
    for (std::size_t i = 0; i < 3; ++i)
      EXPECT_EQ(status.outputs[i].separated, i == uniform) << rate_hz << pole;
  }
}

/// Each talker reaches each microphone directly, and by 40 echoes over this many frames.
void expect_room_not_separated(double echo_frames) {
  Random random(5);
  const Signal s = talkers(2, 104000);
  Signal x(2, s.frames);
  for (std::size_t path = 0; path < 4; ++path) {
    for (int echo = 0; echo < 40; ++echo) {
      const auto delay = static_cast<std::size_t>((echo == 0 ? 30 : echo_frames) * random.uniform());
      const double gain =
          echo == 0 ? 1 : 0.5 * random.normal() * std::exp(-3 * static_cast<double>(delay) / echo_frames);
      for (std::size_t t = delay; t < s.frames; ++t)
        x[path / 2][t] += static_cast<float>(gain * s[path % 2][t - delay]);
    }
  }
  Separator separator({.channels = 2, .rate_hz = 8000});
  through(separator, x);
  EXPECT_FALSE(separator.status().separated);
  EXPECT_GT(separator.status().dependence, 0.1);
}

TEST(Separator, SaysThatAnEchoingRoomIsNotSeparated) {
  expect_room_not_separated(1600);
  expect_room_not_separated(10000);
}

TEST(Separator, DescribesEachOutputInTheInputsUnits) {
  Random random(6);
  const Signal s = sources({Shape::kExponential, Shape::kUniform}, 65536, random);
  Separator separator({.channels = 2});
  const Signal y = through(separator, mix({{3, 1}, {4, -1}}, s));
  const std::size_t peaky = best_output(y, s, 0, 60000, 4096);
  const OutputStatus& exponential = separator.status().outputs[peaky];
  const OutputStatus& uniform = separator.status().outputs[1 - peaky];
  EXPECT_NEAR(covariance(y[peaky].last(32768), y[peaky].last(32768)), 25, 1);
  EXPECT_NEAR(exponential.power_share, 25.0 / 27, 0.01);
  EXPECT_NEAR(std::abs(exponential.skew), 2, 0.15);
  double fourth = 0;
  for (const float sample : s[0]) fourth += std::pow(sample, 4) / s.frames;
  EXPECT_NEAR(exponential.excess_kurtosis, fourth / std::pow(covariance(s[0], s[0]), 2) - 3, 0.3);
  EXPECT_NEAR(uniform.excess_kurtosis, -1.2, 0.05);
}

TEST(Separator, RevisitsToLearnFromAShortSlowRecording) {
  Random random(7);
  const Signal s = sources(std::vector(12, Shape::kLaplace), 3000, random);
  const Signal x = mix(random_mixing(12, random), s);
  Separator separator({.channels = 12, .rate_hz = 160});
  EXPECT_GT(separator.config().revisits, 0U);
  through(separator, x);
  separator.freeze();
  EXPECT_GT(separation_db(through(separator, x), s), 22.5);
}

TEST(Separator, LearnsThroughBaselineWanderAndLeavesItInTheOutputs) {
  constexpr double kRate = 250;
  Random random(8);
  const Signal s = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, 20000, random);
  const Signal clean = mix(random_mixing(3, random, 3), s);
  Signal x = clean;
  for (std::size_t c = 0; c < 3; ++c) {
    const double turn = 2 * std::numbers::pi * (0.05 + 0.03 * static_cast<double>(c)) / kRate;
    for (std::size_t t = 0; t < x.frames; ++t) x[c][t] += static_cast<float>(10 * std::sin(turn * t));
  }
  Separator separator({.channels = 3, .rate_hz = kRate});
  const Signal y = through(separator, x).slice(15000, 5000);
  const Table unmixing = from_rows(separator.unmixing(), 3);
  EXPECT_GT(separation_db(mix(unmixing, clean), s), 25);
  const Signal unfiltered = mix(unmixing, x).slice(15000, 5000);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_GT(correlation(y[i], unfiltered[i]), 0.99);
}

TEST(Separator, TheHomomorphicModelCopesWithBentSensors) {
  Random random(9);
  const Signal s = sources(std::vector(3, Shape::kLaplace), 65536, random);
  Signal x = mix({{0.8, 0.5, 0.33}, {-0.4, 0.8, 0.45}, {0.45, -0.4, 0.8}}, s);
  for (float& v : x[0]) v = std::tanh(1.2F * v);
  for (float& v : x[1]) v += 0.5F * v * v * v;
  for (float& v : x[2]) v = std::exp(0.8F * v);
  Separator linear({.channels = 3});
  Separator homomorphic({.channels = 3, .model = Model::kHomomorphic});
  const Signal y = through(homomorphic, x);
  EXPECT_GT(separation_db(y, s), std::max(12.0, separation_db(through(linear, x), s) + 6));
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(covariance(y[i].last(16384), y[i].last(16384)), 1, 0.05);
}

TEST(Separator, RefusesBadSettings) {
  EXPECT_THROW(Separator({.channels = kMaxMatrixChannels + 1}), std::invalid_argument);
  EXPECT_THROW(Separator({.rate_hz = std::nan("")}), std::invalid_argument);
  EXPECT_THROW(Separator({.channels = 2, .components = 3}), std::invalid_argument);
  EXPECT_THROW(Separator({.window_frames = 100}), std::invalid_argument);
  EXPECT_THROW(Separator({.rate_hz = 100, .learning_highpass_hz = 40}), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
