#include "scenes/scene.hpp"

#include <gmock/gmock.h>

#include <complex>
#include <limits>
#include <numeric>

#include "dsp/tones.hpp"
#include "scenes/radio_scene.hpp"

namespace gaussline::test {
namespace {

std::vector<float> joined(const std::vector<std::vector<float>>& channels) {
  std::vector<float> samples;
  for (const auto& channel : channels) std::ranges::copy(channel, std::back_inserter(samples));
  return samples;
}

TEST(Scene, IsTheSameHoweverItIsCut) {
  std::vector<float> whole(4 * 9000);
  std::vector<float> pieces(whole.size());
  EXPECT_TRUE(Scene(8000).render(interleaved(whole, 4)));
  Scene scene(8000);
  for (std::size_t first = 0; first < 9000; first += 9) scene.render(interleaved(pieces, 4).slice(first, 9));
  EXPECT_EQ(pieces, whole);
  EXPECT_FALSE(scene.render(interleaved(pieces, 3)));
  EXPECT_THROW(Scene{100}, std::invalid_argument);
}

TEST(Scene, HasBalancedUncorrelatedSourcesWithinFullScale) {
  constexpr std::size_t kFrames = 80'000;
  std::vector<float> samples(4 * kFrames);
  Scene(8000).render(planar(samples, 4));
  EXPECT_THAT(samples, testing::Each(testing::FloatNear(0, 1)));
  const auto power = [&](std::size_t a, std::size_t b) {
    const float* first = &samples[a * kFrames];
    return std::inner_product(first, first + kFrames, &samples[b * kFrames], 0.0) / kFrames;
  };
  for (std::size_t a = 0; a < 4; ++a) {
    EXPECT_NEAR(std::sqrt(power(a, a)), 0.1, 0.02) << a;
    for (std::size_t b = 0; b < a; ++b) EXPECT_NEAR(power(a, b) / power(a, a), 0, 0.05) << a << " " << b;
  }
}

TEST(Mixer, AppliesItsMatrixInPlace) {
  Mixer mixer(3, 5);
  std::vector<float> impulses = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  EXPECT_TRUE(mixer.process(planar(impulses, 3), planar(impulses, 3)));
  EXPECT_EQ(impulses, std::vector<float>(mixer.matrix().begin(), mixer.matrix().end()));
  EXPECT_NE(Mixer(3, 6).matrix(), mixer.matrix());
}

// By Gershgorin's theorem, columns this near to orthogonal are far from singular.
TEST(Mixer, IsWellConditionedAndLeavesNoSourceAlone) {
  for (const std::size_t size : {2, 3, 4, 8}) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const std::vector<double> matrix = Mixer(size, seed).matrix();
      for (std::size_t a = 0; a < size; ++a) {
        double overlap = 0;
        for (std::size_t b = 0; b < size; ++b) {
          double product = 0;
          for (std::size_t row = 0; row < size; ++row)
            product += matrix[row * size + a] * matrix[row * size + b];
          overlap += std::abs(product - (a == b ? 1 : 0));
        }
        EXPECT_LT(overlap, 0.95) << size << " " << seed;
      }
      EXPECT_THAT(matrix, testing::Each(testing::DoubleNear(0, 0.95)));
    }
  }
}

TEST(SeparationScore, GivesTheRatioOfSourceToLeakWhateverTheGainOrderAndOffset) {
  const std::vector<float> first = tone(3, 1000, 1000);
  const std::vector<float> second = tone(7, 1000, 1000);
  const std::vector<float> sources = joined({first, second});
  std::vector<float> channels(2000);
  for (std::size_t frame = 0; frame < 1000; ++frame) {
    channels[frame] = 100 - 5 * (second[frame] + 0.01F * first[frame]);
    channels[1000 + frame] = second[frame] + 0.1F * first[frame];
  }
  SeparationScore score(2);
  score.add(planar(channels, 2), planar(channels, 2));
  score.reset();
  ASSERT_TRUE(score.add(planar(sources, 2), planar(channels, 2)));
  const auto match = [](std::size_t channel, double db) {
    return testing::FieldsAre(channel, testing::DoubleNear(db, 0.01));
  };
  EXPECT_THAT(score.best(), testing::ElementsAre(match(1, -20), match(0, 40)));
  EXPECT_THAT(score.paired(), testing::ElementsAre(match(1, -20), match(0, 40)));

  std::fill(channels.begin() + 1000, channels.end(), 0.0F);
  score.reset();
  score.add(planar(sources, 2), planar(channels, 2));
  EXPECT_THAT(score.best(), testing::ElementsAre(match(0, -40), match(0, 40)));
  EXPECT_THAT(score.paired(), testing::ElementsAre(match(1, -120), match(0, 40)));
}

TEST(SeparationScore, FitsAPhaseToComplexSignals) {
  std::vector<std::complex<float>> sources;
  std::vector<std::complex<float>> channels;
  for (int frame = 0; frame < 1000; ++frame) {
    const auto first = std::polar(1.0F, 2e-3F * std::numbers::pi_v<float> * static_cast<float>(frame));
    const auto second = std::conj(first);
    sources.insert(sources.end(), {first, second});
    channels.insert(channels.end(), {std::polar(3.0F, 2.0F) * (second + 0.01F * first),
                                     std::polar(1.0F, -1.0F) * first + 0.1F * second});
  }
  SeparationScore score(2, true);
  ASSERT_TRUE(score.add(interleaved(sources.data(), 1000, 2), interleaved(channels.data(), 1000, 2)));
  EXPECT_THAT(score.paired(), testing::ElementsAre(testing::FieldsAre(1, testing::DoubleNear(20, 0.01)),
                                                   testing::FieldsAre(0, testing::DoubleNear(40, 0.01))));
}

// The sum of the antennas listens straight ahead, and then hears another blend of the transmitters.
TEST(RadioScene, AStirMovesTheTransmitters) {
  const auto beam = [](RadioScene& scene) {
    std::vector<float> sent(8 * 4000);
    std::vector<float> heard(sent.size());
    scene.render(planar(sent, 8), planar(heard, 8));
    std::vector<float> sum(2 * 4000);
    for (std::size_t k = 0; k < heard.size(); ++k) sum[k % sum.size()] += heard[k];
    return sum;
  };
  RadioScene still;
  RadioScene stirred;
  EXPECT_EQ(beam(still), beam(stirred));
  stirred.stir();
  const std::vector<float> before = beam(still);
  const std::vector<float> after = beam(stirred);
  SeparationScore likeness(1, true);
  ASSERT_TRUE(likeness.add(planar(before, 2), planar(after, 2)));
  EXPECT_LT(likeness.best()[0].db, 5);
}

TEST(Levels, AimAtAnRmsButNeverClip) {
  std::vector<float> steady = {30, -30, 30, -30};
  set_listening_level(planar(steady, 2));
  EXPECT_THAT(steady, testing::Pointwise(testing::FloatEq(), {0.1F, -0.1F, 0.1F, -0.1F}));
  std::vector<float> click(1000);
  set_listening_level(planar(click, 1));
  EXPECT_THAT(click, testing::Each(0));
  click[5] = -1e-9F;
  set_listening_level(planar(click, 1));
  EXPECT_FLOAT_EQ(click[5], -0.9F);
}

TEST(Levels, StandardiseEachChannel) {
  std::vector<float> samples = {12, 8, std::numeric_limits<float>::quiet_NaN(), 10, 5, 5, 5, 5};
  standardise(planar(samples, 2));
  const float root_two = std::numbers::sqrt2_v<float>;
  EXPECT_THAT(samples, testing::Pointwise(testing::FloatEq(),
                                          std::vector<float>{root_two, -root_two, 0, 0, 0, 0, 0, 0}));
}

}  // namespace
}  // namespace gaussline::test
