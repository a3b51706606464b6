// What every stage does to frames on their way in: offsets, a filter, and channels found by name.
#include <gmock/gmock.h>

#include <cmath>

#include "gaussline/gaussline.hpp"
#include "support/allocations.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

constexpr std::size_t kFrames = 12'000;
constexpr double kLatitude = 51.5074;
constexpr double kJitter = 1e-7;

/// Two planar channels of doubles, of which the first is a latitude.
struct Track {
  Track() {
    for (std::size_t t = 0; t < kFrames; ++t) {
      view()(t, 0) = kLatitude + kJitter * plain[0][t];
      view()(t, 1) = plain[1][t];
    }
  }

  DoubleOutputView view() { return planar(samples, 2); }

  Signal through(Stage& stage) {
    std::vector<double> y(2 * kFrames);
    EXPECT_TRUE(stage.process(view(), planar(y, 2)));
    Signal floats(2, kFrames);
    std::ranges::copy(y, floats.samples.begin());
    return floats;
  }

  Random random{4};
  Signal s = sources({Shape::kLaplace, Shape::kUniform}, kFrames, random);
  Signal plain = mix({{1, 0.5}, {-0.3, 2}}, s);
  std::vector<double> samples = std::vector<double>(2 * kFrames);
};

TEST(Offsets, OrdinaryDoublesGiveTheBitsOfFloats) {
  Track track;
  std::ranges::copy(track.plain.samples, track.samples.begin());
  Separator of_doubles({});
  Separator of_floats({});
  EXPECT_TRUE(track.through(of_doubles).samples == through(of_floats, track.plain).samples);
}

TEST(Offsets, TheFramesThatShowedThemAreLearnedFrom) {
  Track track;
  Whitener whitener({.channels = 2});
  whitener.process(track.view().slice(0, 3), track.view().slice(0, 3));
  whitener = Whitener::load(whitener.save());
  whitener.process(track.view().slice(3, 17), track.view().slice(3, 17));
  whitener.freeze();
  EXPECT_NEAR(whitener.mean()[1], mean(track.plain[1].first(20)), 1e-6);
  EXPECT_EQ(whitener.counts().frames, 20U);
}

TEST(Offsets, ALatitudeIsResolvedWhateverComesFirst) {
  for (const double opening : {0.0, -9999.0, 1e15, std::nan("")}) {
    for (const std::size_t frames : {0, 1, 3, 600, 5000}) {
      Track track;
      std::fill_n(track.samples.begin(), frames, opening);
      Gaussianizer gaussianizer({.channels = 2});
      const Signal y = track.through(gaussianizer);
      const auto soon = [&](const Signal& signal) { return signal[0].subspan(frames + 100, 500); };
      EXPECT_GT(correlation(soon(y), soon(track.plain)), 0.95) << frames << " of " << opening;
      EXPECT_NEAR(gaussianizer.marginal(0).quantile(0.5), kLatitude, 0.1 * kJitter);
      EXPECT_EQ(gaussianizer.counts().frames, kFrames);
    }
  }
}

TEST(Offsets, ANoisyWarmUpIsOutlasted) {
  Track track;
  for (std::size_t t = 0; t < 600; ++t) track.samples[t] = 1e-4 * track.random.normal();
  Gaussianizer gaussianizer({.channels = 2});
  EXPECT_GT(correlation(track.through(gaussianizer)[0].subspan(1400), track.plain[0].subspan(1400)), 0.95);
  EXPECT_EQ(gaussianizer.counts().recoveries, 1U);
}

TEST(Offsets, AFiltersRingingIsOutlasted) {
  for (const FilterConfig& config : {FilterConfig{.channels = 2, .rate_hz = 250, .notches_hz = {50}},
                                     FilterConfig{.channels = 2, .rate_hz = 250, .lowpass_hz = 120}}) {
    Track track;
    std::fill_n(track.samples.begin(), 600, 0.0);
    Gaussianizer gaussianizer({.channels = 2});
    gaussianizer.set_filter(Filter(config));
    EXPECT_GT(correlation(track.through(gaussianizer)[0].subspan(6000), track.plain[0].subspan(6000)), 0.8);
  }
}

TEST(Offsets, DropoutsAndSlowSwingsMoveNothing) {
  Track track;
  for (std::size_t t = 0; t < kFrames; ++t) {
    if (t > 2000 && t % 2000 < 500) track.view()(t, 0) = 1e-6 * track.random.normal();
    track.view()(t, 1) = 100 * std::cos(1e-3 * static_cast<double>(t));
  }
  Whitener whitener({.channels = 2});
  track.through(whitener);
  EXPECT_NEAR(whitener.offsets()[0], kLatitude, 5 * kJitter);
  EXPECT_EQ(whitener.counts().recoveries, 0U);
}

TEST(Offsets, ACountThatSeldomStepsRestartsNothing) {
  Track track;
  for (std::size_t t = 0; t < kFrames; ++t)
    track.samples[t] = 101'325 + std::floor(static_cast<double>(t) / 2900);
  Whitener whitener({.channels = 2});
  track.through(whitener);
  EXPECT_EQ(whitener.counts().recoveries, 0U);
}

TEST(Offsets, AnyBlocksAndSavesGiveTheSameBitsWithoutAllocating) {
  Track track;
  std::fill_n(track.samples.begin(), 600, 0.0);
  Whitener whole({.channels = 2});
  whole.set_filter(Filter({.channels = 2, .notches_hz = {50}}));
  Whitener pieces = Whitener::load(whole.save());
  std::vector<double> expected(2 * kFrames);
  EXPECT_EQ(allocations_in([&] { whole.process(track.view(), planar(expected, 2)); }).calls, 0U);
  for (std::size_t t = 0, count = 0; t < kFrames; t += count) {
    count = std::min<std::size_t>(t < 700 ? 3 : track.random.next() % 700, kFrames - t);
    pieces = Whitener::load(pieces.save());
    pieces.process(track.view().slice(t, count), track.view().slice(t, count));
  }
  EXPECT_TRUE(track.samples == expected);
}

TEST(Offsets, CleanedChannelsAndTheMeanGetThemBack) {
  Track track;
  Separator separator({});
  RecordingSeparator recording(separator);
  recording.learn(track.view());
  recording.finish();
  EXPECT_NEAR(separator.mean()[0], kLatitude, 0.1 * kJitter);
  const std::size_t uniform = best_output(track.through(separator), track.s, 1, 0, kFrames);
  recording.remove(std::array{uniform});
  ASSERT_TRUE(recording.apply(track.view(), track.view()));
  for (std::size_t t = 0; t < kFrames; ++t)
    ASSERT_NEAR((track.samples[t] - kLatitude) / kJitter, track.s[0][t], 0.1);
  separator.reset();
  EXPECT_EQ(separator.offsets()[0], 0);
}

TEST(Offsets, AFitTakesThemFromTheWholeTable) {
  Track track;
  Density plain({.channels = 2});
  plain.fit(track.plain.view());
  Density density({.channels = 2});
  density.fit(track.view());
  EXPECT_NEAR(mean(track.through(density)[0]), mean(through(plain, track.plain)[0]) - std::log(kJitter),
              0.02);
  std::vector<double> mapped(2 * kFrames);
  density.forward(track.view(), planar(mapped, 2));
  density.inverse(planar(mapped, 2), planar(mapped, 2));
  EXPECT_NEAR(mapped[7], track.samples[7], 0.01 * kJitter);
  density.draw(planar(mapped, 2), 1);
  EXPECT_NEAR(mapped[7], kLatitude, 10 * kJitter);
}

TEST(Offsets, AClassifierTakesThemFromWhatItLearns) {
  Track track;
  for (std::size_t t = kFrames / 2; t < kFrames; ++t) track.samples[t] += 20 * kJitter;
  Classifier classifier({.channels = 2, .labels = {"here", "there"}});
  for (std::size_t k = 0; k < 2; ++k) classifier.learn(track.view().slice(k * kFrames / 2, kFrames / 2), k);
  const Signal y = track.through(classifier);
  EXPECT_GT(mean(y[0].first(kFrames / 2)), 0.99);
  EXPECT_GT(mean(y[1].last(kFrames / 2)), 0.99);
}

TEST(Offsets, AClassifierTakesNoneOffWhatAHighPassLeaves) {
  Track track;
  for (std::size_t t = kFrames / 2; t < kFrames; ++t)
    track.samples[t] += 100 * kJitter * track.random.normal();
  Classifier classifier({.channels = 2, .labels = {"still", "shaken"}});
  classifier.set_filter(Filter({.channels = 2, .highpass_hz = 100}));
  for (std::size_t k = 0; k < 2; ++k) classifier.learn(track.view().slice(k * kFrames / 2, kFrames / 2), k);
  EXPECT_GT(mean(track.through(classifier)[0].first(kFrames / 2)), 0.9);
}

TEST(StageFilter, IsTheFilterAndThenTheStageAndSurvivesAReset) {
  const Signal x = Track().plain;
  Filter filter({.channels = 2, .highpass_hz = 3000});
  Whitener filtered({.channels = 2});
  filtered.set_filter(filter);
  through(filtered, x);
  filtered.reset();
  Whitener bare({.channels = 2});
  EXPECT_TRUE(through(filtered, x).samples == through(bare, through(filter, x)).samples);
  EXPECT_THROW(bare.set_filter(Filter({.channels = 3})), std::invalid_argument);
}

TEST(ChannelNames, AreFoundInAnyOrderOrListed) {
  using Names = std::vector<std::string>;
  const Separator named =
      Separator::load(Separator({.channels = 3, .channel_names = {"a", "b", "c"}}).save());
  EXPECT_THAT(named.find_channels(Names{"c", "spare", "a", "b"}), testing::ElementsAre(2, 3, 0));
  EXPECT_THAT(
      [&] {
        return named.find_channels(Names{"x", "b", "y"});
      },
      testing::ThrowsMessage<std::invalid_argument>(
          testing::StrEq("no channel is named 'a', 'c'; there are 'x', 'b', 'y'")));
  EXPECT_THAT(Separator({}).find_channels(Names{"b", "a"}), testing::ElementsAre(0, 1));
  EXPECT_THROW(std::ignore = Separator({}).find_channels(Names{"a"}), std::invalid_argument);
  EXPECT_THROW(Gaussianizer({.channels = 2, .channel_names = {"a"}}), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
