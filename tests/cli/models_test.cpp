// The separator's other models, through the command.
#include <algorithm>
#include <cmath>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using Models = Workspace;

TEST_F(Models, PostNonlinearSeparatesAndWritesTheCurves) {
  const Signals sources = three_sources(65'536);
  Signals readings = mixed(three_way_mixing, sources);
  for (float& sample : readings[1]) sample = std::exp(sample);
  write_signals("in.wav", readings);
  run("gaussline separate in.wav -o out.wav --model post-nonlinear --curves curves.csv");
  for (const std::vector<float>& source : sources) EXPECT_GT(best_db(source, signals_of("out.wav")), 22);

  run("grep ^1, curves.csv > second.csv");
  const auto knots = matrix_of("second.csv");
  ASSERT_EQ(knots.size(), 25U);
  const auto slope_on_logs = [&](std::size_t a, std::size_t b) {
    return (knots[b][2] - knots[a][2]) / std::log(knots[b][1] / knots[a][1]);
  };
  EXPECT_NEAR(slope_on_logs(5, 12) / slope_on_logs(12, 19), 1, 0.06);
  expect_refusal("gaussline separate in.wav -o other.wav --curves other.csv", 2, "post-nonlinear");
}

}  // namespace
}  // namespace gaussline::test
