// Separation by maximum likelihood, given the sources' distributions.
#include <gtest/gtest.h>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

/// Until every later stretch of 1024 frames is at 20 dB.
std::size_t frames_to_20_db(const Signal& y, const Signal& s) {
  std::size_t frames = s.frames;
  while (frames > 0 && separation_db(y, s, frames - 1024, 1024) >= 20) frames -= 1024;
  return frames;
}

TEST(KnownSources, ComeOutInOrderAndUprightAndLockNoLaterThanBlind) {
  const std::vector shapes{Shape::kLaplace, Shape::kUniform, Shape::kExponential, Shape::kBimodal};
  Random random(1);
  const Signal examples = sources(shapes, 8192, random);
  SeparatorConfig config{.channels = 4};
  for (std::size_t k = 0; k < 4; ++k) config.sources.push_back(SourceDistribution::from_sample(examples[k]));
  config.sources[1] = SourceDistribution::from_density(std::array{3.0F, 9.0F}, std::array{1.0F, 1.0F});
  std::size_t known_frames = 0;
  std::size_t blind_frames = 0;
  for (int run = 0; run < 8; ++run) {
    const Signal s = sources(shapes, 16384, random);
    const Signal x = mix(random_mixing(4, random), s);
    Separator known(config);
    Separator blind({.channels = 4});
    const Signal y = through(known, x);
    known_frames += frames_to_20_db(y, s);
    blind_frames += frames_to_20_db(through(blind, x), s);
    EXPECT_GT(separation_db(y, s), 30);
    for (std::size_t k = 0; k < 4; ++k) EXPECT_EQ(best_output(y, s, k, 8192, 8192), k);
    EXPECT_GT(correlation(y[2].last(8192), s[2].last(8192)), 0.99);
  }
  EXPECT_LE(known_frames, blind_frames);
  RecordProperty("known_frames", static_cast<int>(known_frames));
  RecordProperty("blind_frames", static_cast<int>(blind_frames));
}

TEST(KnownSources, RefusesWhatIsNoDistribution) {
  EXPECT_THROW(std::ignore = SourceDistribution::from_sample(std::vector(100, 1.0F)), std::invalid_argument);
  EXPECT_THROW(std::ignore = SourceDistribution::from_density(std::array{1.0F, 0.0F}, std::array{1.0F, 1.0F}),
               std::invalid_argument);
  EXPECT_THROW(Separator({.sources = {SourceDistribution{}}}), std::invalid_argument);
}

}  // namespace
}  // namespace gaussline::test
