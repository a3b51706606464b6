// The fitted density against closed forms.
#include <gtest/gtest.h>

#include "density/cases.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

TEST(DensityFit, ComesCloseToALognormalCopula) {
  Random random(1);
  constexpr double kRho = 0.8;
  const Signal z = gaussian_chain(4, 12000, kRho, random);
  Signal x = z;
  for (float& sample : x.samples) sample = std::exp(sample);
  Density density = fitted({}, x.slice(0, 4000));
  const Signal scores = scores_of(density, x);
  double divergence = 0;
  for (std::size_t t = 4000; t < x.frames; ++t) {
    double truth = gaussian_log(z[0][t], 0, 1) - z[0][t];
    for (std::size_t c = 1; c < 4; ++c)
      truth += gaussian_log(z[c][t], kRho * z[c - 1][t], 1 - kRho * kRho) - z[c][t];
    divergence += (truth - scores[Density::kLogDensity][t]) / 8000;
  }
  EXPECT_GT(divergence, 0);
  EXPECT_LT(divergence, 0.08);
}

TEST(DensityFit, EveryKindIntegratesToOne) {
  Random random(2);
  const Signal ring = noisy_ring(1500, random);
  constexpr std::size_t kSteps = 200;
  constexpr double kStep = 4.4 / kSteps;
  Signal grid(2, kSteps * kSteps);
  for (std::size_t k = 0; k < grid.frames; ++k) {
    const std::size_t row = k / kSteps;
    grid[0][k] = static_cast<float>((static_cast<double>(row) + random.uniform()) * kStep - 2.2);
    grid[1][k] = static_cast<float>((static_cast<double>(k % kSteps) + random.uniform()) * kStep - 2.2);
  }
  for (const DensityConfig& config : {DensityConfig{}, {.layers = 6}, {.components = 5}}) {
    Density density = fitted(config, ring);
    const Signal scores = through(density, grid, 2);
    double mass = 0;
    for (const float log : scores[Density::kLogDensity]) mass += std::exp(log) * kStep * kStep;
    EXPECT_NEAR(mass, 1, 0.01) << config.layers << " layers, " << config.components << " components";
  }
}

TEST(DensityFit, LayersAndComponentsFindARing) {
  Random random(3);
  const Signal x = noisy_ring(3000, random);
  const Signal fresh = noisy_ring(5000, random);
  const double entropy = std::log(2 * std::numbers::pi) - gaussian_log(0.1, 0, 0.01) + 0.005;
  const auto loss = [&](const DensityConfig& config) {
    Density density = fitted(config, x);
    const Signal scores = through(density, fresh, 2);
    EXPECT_LT(distance_from_uniform(scores[Density::kPValue]), 0.05);
    return -mean(scores[Density::kLogDensity]) - entropy;
  };
  EXPECT_GT(loss({}), 0.5);
  EXPECT_LT(loss({.layers = 16}), 0.12);
  EXPECT_LT(loss({.components = 8}), 0.06);
}

TEST(DensityFit, LayersUnmixALinearMixtureFirst) {
  Random random(4);
  const double turn = std::numbers::sqrt2 / 2;
  const Signal x =
      mix({{turn, turn}, {-turn, turn}}, sources({Shape::kLaplace, Shape::kLaplace}, 14000, random));
  Density density = fitted({.layers = 4}, x.slice(0, 4000));
  const double entropy = 2 * (1 + std::log(std::numbers::sqrt2));
  EXPECT_NEAR(-mean(through(density, x.slice(4000, 10000), 2)[Density::kLogDensity]), entropy, 0.04);
}

TEST(DensityFit, LayersInvert) {
  Random random(5);
  const Signal x = noisy_ring(2000, random);
  const Density density = fitted({.layers = 10}, x);
  Signal y = x;
  density.forward(y.view(), y.view());
  EXPECT_LT(distance_from_normal(y[0]), 0.03);
  EXPECT_NEAR(correlation(y[0], y[1]), 0, 0.01);
  density.inverse(y.view(), y.view());
  for (std::size_t i = 0; i < x.samples.size(); ++i) ASSERT_NEAR(y.samples[i], x.samples[i], 2e-3);
  EXPECT_THROW(fitted({.components = 2}, x).forward(y.view(), y.view()), std::invalid_argument);
}

TEST(DensityFit, DrawsFollowTheData) {
  Random random(6);
  const Signal x = noisy_ring(3000, random);
  for (const DensityConfig& config : {DensityConfig{.layers = 12}, {.components = 8}}) {
    const Density density = fitted(config, x);
    Signal draws(2, 9000);
    density.draw(draws.view(), 1);
    std::size_t on_the_ring = 0;
    for (std::size_t t = 0; t < draws.frames; ++t)
      on_the_ring += std::abs(std::hypot(draws[0][t], draws[1][t]) - 1) < 0.2 ? 1 : 0;
    EXPECT_NEAR(static_cast<double>(on_the_ring) / 9000, 0.954, 0.06);
    EXPECT_NEAR(mean(draws[0]), 0, 0.05);
    Signal again = draws;
    density.draw(again.view(), 1);
    EXPECT_TRUE(again.samples == draws.samples);
    density.draw(again.view(), 2);
    EXPECT_NEAR(correlation(again[0], draws[0]), 0, 0.05);
  }
}

TEST(DensityFit, AFrameWithGapsGetsTheDensityOfTheRest) {
  Random random(7);
  Density density = fitted({}, gaussian_chain(3, 20000, 0.9, random));
  Signal x = gaussian_chain(3, 4000, 0.9, random);
  std::ranges::fill(x[1], kGap);
  x[0][0] = x[2][0] = kGap;
  const Signal scores = scores_of(density, x);
  double error = 0;
  for (std::size_t t = 1; t < x.frames; ++t) {
    const double truth = gaussian_log(x[0][t], 0, 1) + gaussian_log(x[2][t], 0.81 * x[0][t], 1 - 0.81 * 0.81);
    error += std::abs(truth - scores[Density::kLogDensity][t]) / 4000;
  }
  EXPECT_LT(error, 0.05);
  EXPECT_NEAR(share_under(scores[Density::kPValue], 0.05), 0.05, 0.015);
  EXPECT_EQ(scores[Density::kLogDensity][0], 0);
  EXPECT_EQ(scores[Density::kPValue][0], 1);
  EXPECT_EQ(scores[Density::kFirstBlame + 1][5], 0);
}

TEST(DensityFit, GapsInTrainingLeaveTheCorrelationWhole) {
  Random random(8);
  Signal x = gaussian_chain(2, 8000, 0.95, random);
  for (float& sample : x.samples) sample = random.uniform() < 0.3 ? kGap : sample;
  Signal draws(2, 8000);
  fitted({}, x).draw(draws.view(), 0);
  EXPECT_NEAR(correlation(draws[0], draws[1]), 0.95, 0.01);
}

TEST(DensityFit, BlamesAChannelThatIsInRangeButOutOfStep) {
  Random random(9);
  Density density = fitted({}, gaussian_chain(5, 4000, 0.95, random));
  Signal x(5, 1);
  x[2][0] = 1.5F;
  const Signal scores = scores_of(density, x);
  EXPECT_LT(scores[Density::kPValue][0], 1e-5);
  const double variance_given_the_rest = (1 - 0.95 * 0.95) / (1 + 0.95 * 0.95);
  EXPECT_NEAR(scores[Density::kFirstBlame + 2][0], 1.5 * 1.5 / 2 / variance_given_the_rest - 0.5, 2.5);
  for (const std::size_t c : {0, 4}) EXPECT_LT(scores[Density::kFirstBlame + c][0], 0.5);
}

TEST(DensityFit, TapsSeeAJumpThatStaysInRange) {
  Random random(10);
  Signal x = sources({Shape::kNormal}, 9000, random);
  colour(x[0], 0.98);
  x[0][8500] += x[0][8500] > 0 ? -1.5F : 1.5F;
  Density plain = fitted({}, x.slice(0, 8000));
  Density tapped = fitted({.taps = 3, .tap_spacing_frames = 2}, x.slice(0, 8000));
  EXPECT_GT(scores_of(plain, x)[Density::kPValue][8500], 0.05);
  const Signal scores = scores_of(tapped, x);
  for (const std::size_t t : {8500, 8502, 8504}) EXPECT_LT(scores[Density::kPValue][t], 1e-3);
  for (const std::size_t t : {8501, 8503, 8505}) EXPECT_GT(scores[Density::kPValue][t], 1e-3);
}

TEST(DensityFit, OtherUnitsOnlyMoveTheLogDensity) {
  Random random(11);
  const Signal x = sources({Shape::kExponential, Shape::kBimodal}, 2000, random);
  Signal scaled = x;
  for (float& sample : scaled[0]) sample *= 0x1p-40F;
  for (float& sample : scaled[1]) sample *= 0x1p30F;
  Density first = fitted({}, x);
  Density second = fitted({}, scaled);
  const Signal a = scores_of(first, x);
  const Signal b = scores_of(second, scaled);
  for (std::size_t t = 0; t < x.frames; ++t) {
    ASSERT_NEAR(b[Density::kLogDensity][t] - a[Density::kLogDensity][t], 10 * std::numbers::ln2, 0.01);
    ASSERT_NEAR(b[Density::kPValue][t], a[Density::kPValue][t], 0.01);
  }
}

TEST(DensityFit, ASortedTableIsNotTakenForDrift) {
  Random random(12);
  Signal x = sources({Shape::kNormal}, 4000, random);
  std::ranges::sort(x.samples);
  Density density = fitted({.time_ordered = false}, x);
  EXPECT_NEAR(mean(scores_of(density, x)[Density::kLogDensity]), gaussian_log(1, 0, 1), 0.04);
}

TEST(DensityFit, CopesWithStuckCopiedAndWildChannels) {
  Random random(13);
  Signal x = gaussian_chain(4, 1000, 0.5, random);
  std::ranges::fill(x[0], 0.0F);
  std::ranges::copy(x[1], x[2].begin());
  for (const DensityConfig& config : {DensityConfig{}, {.layers = 3}, {.components = 2}}) {
    Density density = fitted(config, x);
    Signal odd = x.slice(0, 4);
    odd[0][1] = 1e-9F;
    odd[2][2] += 0.5F;
    odd[3][3] = -3e38F;
    const Signal scores = scores_of(density, odd);
    EXPECT_TRUE(all_finite(scores));
    EXPECT_GT(scores[Density::kPValue][0], 1e-3);
    for (const std::size_t t : {1, 2, 3}) EXPECT_LT(scores[Density::kPValue][t], 1e-4) << t;
  }
}

TEST(DensityFit, AGlitchInTrainingDoesNotHideLaterFaults) {
  Random random(15);
  Signal x = gaussian_chain(3, 2000, 0, random);
  x[0][500] = -9999;
  x[0][1300] = 20;
  Signal faults(3, 3);
  faults[0][0] = -10;
  faults[0][1] = faults[1][2] = 10;
  for (const DensityConfig& config : {DensityConfig{}, {.layers = 2}, {.components = 2}}) {
    Density density = fitted(config, x);
    EXPECT_EQ(share_under(scores_of(density, faults)[Density::kPValue], kAnomalyPValue), 1);
  }
}

TEST(DensityFit, SavesItsLayersAndNames) {
  Random random(14);
  const Signal x = noisy_ring(600, random);
  for (const DensityConfig& config :
       {DensityConfig{.layers = 3, .channel_names = {"I", "Q"}}, {.components = 3}}) {
    Density density = fitted(config, x);
    Density loaded = Density::load(density.save());
    loaded.freeze(false);
    EXPECT_TRUE(scores_of(loaded, x).samples == scores_of(density, x).samples);
    EXPECT_EQ(loaded.config().channel_names, config.channel_names);
  }
}

TEST(DensityFit, RefusesWhatItCannotDo) {
  EXPECT_THROW(Density({.channels = 100, .taps = 6}), std::invalid_argument);
  EXPECT_THROW(Density({.layers = 2, .components = 2}), std::invalid_argument);
  EXPECT_THROW(Density({.channels = 65, .layers = 2}), std::invalid_argument);
  EXPECT_THROW(Density({.channels = 2, .channel_names = {"one"}}), std::invalid_argument);
  Signal few(2, kMinDensityFrames - 1);
  EXPECT_THROW(fitted({}, few), std::invalid_argument);
  EXPECT_THROW(Density({.channels = 2}).draw(few.view(), 0), std::logic_error);
}

}  // namespace
}  // namespace gaussline::test
