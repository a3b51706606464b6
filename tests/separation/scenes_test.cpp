// The first seeds of every kind in the table of scenes.
#include "support/scenes.hpp"

#include <gtest/gtest.h>

namespace gaussline::test {
namespace {

class SceneTable : public testing::TestWithParam<std::size_t> {};

TEST_P(SceneTable, HoldsEverySecondInOneOrderWithNoBurst) {
  const SceneKind& kind = scene_kinds()[GetParam()];
  for (const std::uint64_t seed : {0, 1}) {
    const SceneScore score = play_scene(kind, seed);
    EXPECT_GT(score.worst_db, kLeastSceneDb) << kind.name << ", seed " << seed;
    EXPECT_LT(score.peak_ratio, 2) << kind.name << ", seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, SceneTable, testing::Range<std::size_t>(0, scene_kinds().size()));

}  // namespace
}  // namespace gaussline::test
