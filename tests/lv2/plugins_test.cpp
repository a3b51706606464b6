#include <gtest/gtest.h>
#include <lv2/atom/atom.h>

#include <cmath>
#include <future>
#include <limits>

#include "gaussline/gaussline.hpp"
#include "gaussline/level_guard.hpp"
#include "lv2/host.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

constexpr std::size_t kSecond = 48'000;
/// -24 dB.
constexpr float kUsualGain = 0.0630957344F;

Signal scaled(Signal signal, float gain, float offset = 0) {
  for (float& sample : signal.samples) sample = gain * sample + offset;
  return signal;
}

Signal noise(std::size_t channels, std::size_t frames, float rms, std::uint64_t seed = 1) {
  Random random(seed);
  return scaled(sources(std::vector(channels, Shape::kLaplace), frames, random), rms);
}

Signal mixed_up(const Signal& sources, std::uint64_t seed = 2) {
  Random random(seed);
  return mix(random_mixing(sources.channels, random), sources);
}

float peak_of(const Signal& signal) {
  return std::abs(std::ranges::max(signal.samples, {}, [](float sample) { return std::abs(sample); }));
}

double loudest_rms(const Signal& signal, std::size_t frames) {
  double most = 0;
  for (std::size_t first = 0; first + frames <= signal.frames; first += frames / 4) {
    double energy = 0;
    for (const float sample : signal[0].subspan(first, frames)) energy += sample * sample;
    most = std::max(most, energy);
  }
  return std::sqrt(most / static_cast<double>(frames));
}

TEST(Plugins, TheGaussianizerGivesTheLibrarysBitsTimesTheLevel) {
  const Signal in = noise(1, kSecond, 0.1F);
  for (const std::size_t window : {0, 1, 2}) {
    Gaussianizer stage({.window_frames = std::size_t{4096} << (3 * window)});
    Host host(1);
    host.controls[Host::kWindow] = static_cast<float>(window);
    // The guard has work to do while the first maps rest on a few frames.
    EXPECT_EQ(host.run(in).slice(4096, kSecond - 4096).samples,
              scaled(through(stage, in), kUsualGain).slice(4096, kSecond - 4096).samples);
    EXPECT_EQ(host.allocations, 0);
  }
}

TEST(Plugins, TheSeparatorsGiveTheLibrarysBitsInPlaceForAnyBlock) {
  for (const std::size_t channels : {2, 4, 8}) {
    const Signal truth = noise(channels, kSecond, 0.1F);
    const Signal in = mixed_up(truth);
    Separator stage({.channels = channels});
    const Signal wanted = through(stage, in);
    EXPECT_GT(separation_db(wanted, truth), 20);
    Host host(channels);
    for (const std::size_t block : {7, 4096}) {
      host.restart();
      EXPECT_EQ(host.run(in, block).samples, wanted.samples);
      EXPECT_EQ(host.controls[Host::kSeparated], 1);
    }
    EXPECT_EQ(host.allocations, 0);
  }
}

TEST(Plugins, SpeechIsGuardedOnlyWhileTheSeparatorMeetsIt) {
  const Signal in = mixed_up(scaled(talkers(2, 2 * kSecond), 0.1F));
  Separator stage({.channels = 2});
  Signal wanted = through(stage, in);
  const Signal out = Host(2).run(in);
  EXPECT_EQ(out.slice(kSecond / 4, 7 * kSecond / 4).samples,
            wanted.slice(kSecond / 4, 7 * kSecond / 4).samples);
  LevelGuard(2, 48'000).process(in.view(), wanted.view(), LevelLimits::for_separator());
  EXPECT_EQ(out.samples, wanted.samples);
}

TEST(Plugins, SilenceStaysSilentAndHissStaysFaint) {
  EXPECT_EQ(peak_of(Host(1).run(Signal(1, kSecond))), 0);
  const Signal hiss = noise(1, kSecond, 3e-5F);
  for (const float offset : {0.0F, 0.1F})
    EXPECT_LT(peak_of(Host(1).run(scaled(hiss, 1, offset))), 12 * peak_of(hiss));

  Host host(1);
  host.run(noise(1, kSecond, 0.1F));
  EXPECT_LT(peak_of(host.run(hiss).slice(kSecond / 2, kSecond / 2)), 12 * peak_of(hiss));
}

TEST(Plugins, NoStartOrOnsetIsLoud) {
  Signal tone(1, kSecond / 2);
  for (std::size_t t = 0; t < tone.frames; ++t) tone[0][t] = std::sin(0.01F * static_cast<float>(t));
  Signal broken = noise(1, kSecond / 2, 0.1F);
  broken[0][5000] = std::numeric_limits<float>::infinity();
  broken[0][6000] = std::numeric_limits<float>::quiet_NaN();
  broken[0][7000] = std::numeric_limits<float>::max();
  for (const Signal& onset : {tone, broken, noise(1, kSecond / 2, 0.3F), talkers(1, kSecond / 2)}) {
    for (const float before : {-1.0F, 0.0F, 1e-5F, 1e-2F}) {
      for (const float freeze : {0.0F, 1.0F}) {
        Host host(1);
        host.controls[Host::kFreeze] = freeze;
        if (before >= 0) host.run(noise(1, kSecond / 4, before));
        const Signal out = host.run(onset);
        EXPECT_TRUE(all_finite(out));
        EXPECT_LE(peak_of(out), 6.001 * kUsualGain);
        EXPECT_LT(loudest_rms(out, 480), 2.5 * kUsualGain);
        EXPECT_GT(loudest_rms(out, 4800), 0.5 * kUsualGain);
      }
    }
  }
}

TEST(Plugins, ASeparatorDoesNotAmplifyASourceThatItHasNotMet) {
  const Signal nearly_equal = mix({{1, 1}, {1, 1.002}}, noise(2, kSecond, 0.02F));
  const Signal newcomers = noise(2, kSecond / 10, 0.02F, 3);
  Separator stage({.channels = 2});
  through(stage, nearly_equal);
  // The stage limits its own outputs only while it learns.
  stage.freeze();
  ASSERT_GT(peak_of(through(stage, newcomers)), 100 * peak_of(newcomers));

  for (const float freeze : {0.0F, 1.0F}) {
    Host host(2);
    host.run(nearly_equal);
    host.controls[Host::kFreeze] = freeze;
    EXPECT_LT(peak_of(host.run(newcomers)), 3 * std::max(peak_of(newcomers), peak_of(nearly_equal)))
        << freeze;
  }
}

TEST(Plugins, FreezeWaitsForALockAndResetForgets) {
  const Signal truth = noise(2, kSecond, 0.1F);
  Host host(2);
  host.controls[Host::kFreeze] = 1;
  EXPECT_GT(separation_db(host.run(mixed_up(truth)), truth), 15);
  const Signal other = mix({{1, 0.8}, {-0.9, 1}}, truth);
  EXPECT_LT(separation_db(host.run(other), truth), 10);
  host.controls[Host::kReset] = 1;
  EXPECT_GT(separation_db(host.run(other), truth), 15);
  EXPECT_EQ(host.allocations, 0);
}

TEST(Plugins, WildControlsAndRatesAreHarmless) {
  for (const float wild : {std::numeric_limits<float>::quiet_NaN(), 1e30F, -1e30F}) {
    Host host(1);
    std::ranges::fill(host.controls, wild);
    const Signal out = host.run(noise(1, kSecond / 4, 1));
    EXPECT_TRUE(all_finite(out));
    EXPECT_LE(peak_of(out), 0.9F);
  }
  for (const char* name : {"gaussianizer", "separator2"}) {
    const LV2_Descriptor& plugin = plugin_named(name);
    EXPECT_EQ(plugin.instantiate(&plugin, 0, "", nullptr), nullptr);
  }
}

TEST(Plugins, RunningNoFramesFollowsTheControlsAndUpdatesTheOutputs) {
  Host host(2);
  host.controls[Host::kSeparated] = -1;
  host.run_no_frames();
  EXPECT_EQ(host.controls[Host::kSeparated], 0);
  host.run(mixed_up(noise(2, kSecond, 0.1F)));
  host.controls = {1, 0, -1};
  host.run_no_frames();
  EXPECT_EQ(host.controls[Host::kSeparated], 1);
  EXPECT_TRUE(Separator::load(host.save().bytes).frozen());
  host.controls[Host::kReset] = 1;
  host.run_no_frames();
  EXPECT_EQ(host.controls[Host::kSeparated], 0);
}

TEST(PluginState, IsTheStagesBytesAsAPortableChunk) {
  const Signal in = mixed_up(noise(2, kSecond / 2, 0.1F));
  Separator stage({.channels = 2});
  through(stage, in);
  Host host(2);
  host.run(in);
  const Property saved = host.save();
  EXPECT_TRUE(saved.bytes == stage.save());
  EXPECT_EQ(saved.type, urid_of(LV2_ATOM__Chunk));
  EXPECT_EQ(saved.flags, LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE);

  Host plain(2, {.maps_uris = false});
  EXPECT_EQ(plain.restore(saved), LV2_STATE_ERR_NO_FEATURE);
  EXPECT_TRUE(plain.save().bytes.empty());
  EXPECT_EQ(plain.run(in).samples, Host(2).run(in).samples);
}

TEST(PluginState, EveryRenderStartsFromIt) {
  for (const std::size_t channels : {1, 4}) {
    const Signal in = mixed_up(noise(channels, kSecond / 2 + 7, 0.1F));
    Host first(channels);
    if (channels == 1) first.controls[Host::kWindow] = 1;
    const Signal fresh = first.run(in);
    const Property saved = first.save();
    ASSERT_EQ(first.restore(saved), LV2_STATE_SUCCESS);
    const Signal render = first.run(in);
    EXPECT_NE(render.samples, fresh.samples);
    for (const bool active : {false, true}) {
      Host host(channels, {.active = active});
      std::ranges::copy(first.controls, host.controls.begin());
      ASSERT_EQ(host.restore(saved), LV2_STATE_SUCCESS);
      for (const std::size_t block : {100, 4096}) {
        host.restart();
        EXPECT_TRUE(host.save().bytes == saved.bytes);
        EXPECT_EQ(host.run(in, block).samples, render.samples);
      }
      ASSERT_EQ(host.restore({}), LV2_STATE_SUCCESS);
      EXPECT_EQ(host.run(in).samples, fresh.samples);
      EXPECT_EQ(host.allocations, 0);
    }
  }
}

TEST(PluginState, GivesItsMatrixAtAnotherRate) {
  const Signal truth = noise(2, kSecond, 0.1F);
  const Signal in = mixed_up(truth);
  Host first(2);
  first.run(in);
  Host host(2, {.rate_hz = 96'000});
  host.controls[Host::kFreeze] = 1;
  ASSERT_EQ(host.restore(first.save()), LV2_STATE_SUCCESS);
  EXPECT_GT(separation_db(host.run(in.slice(0, 200)), truth.slice(0, 200)), 25);
}

TEST(PluginState, ABadOrForeignOneChangesNothing) {
  for (const std::size_t channels : {1, 2}) {
    const Signal in = mixed_up(noise(channels, kSecond / 4, 0.1F));
    Host host(channels);
    Host untouched(channels);
    host.run(in);
    untouched.run(in);
    std::vector<Property> bad(5, host.save());
    bad[0].bytes.pop_back();
    bad[1].type = urid_of(LV2_ATOM__String);
    bad[2].bytes = Gaussianizer({.window_frames = 512}).save();
    bad[3].bytes = Separator({.channels = 2, .components = 1}).save();
    bad[4] = Host(4).save();
    for (const Property& property : bad) EXPECT_NE(host.restore(property), LV2_STATE_SUCCESS);
    EXPECT_EQ(host.run(in).samples, untouched.run(in).samples);
  }
}

TEST(PluginState, CanBeSavedWhileItRuns) {
  const Signal truth = noise(2, kSecond, 0.1F);
  const Signal in = mixed_up(truth);
  Host host(2);
  host.run(in);
  auto saving = std::async(std::launch::async, [&] {
    for (int k = 0; k < 20; ++k) EXPECT_TRUE(Separator::load(host.save().bytes).status().locked);
  });
  do {
    EXPECT_GT(separation_db(host.run(in, 64), truth), 25);
  } while (saving.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  saving.get();
  EXPECT_EQ(host.allocations, 0);

  // What is saved next is still what is heard.
  host.run(in);
  Separator stage = Separator::load(host.save().bytes);
  EXPECT_EQ(host.run(in).samples, through(stage, in).samples);
}

TEST(LevelGuard, RefusesAWrongShape) {
  Signal two(2, 8);
  EXPECT_FALSE(LevelGuard(1, 48'000).process(two.view(), two.view(), {}));
  EXPECT_FALSE(LevelGuard(2, 48'000).process(two.view(), two.view().slice(0, 4), {}));
  EXPECT_THROW(LevelGuard(0, 48'000), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
