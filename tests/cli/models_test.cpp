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

TEST_F(Models, KnownSourcesComeInTheOrderGiven) {
  const Signals sources = three_sources(32'768);
  write_signals("in.wav", mixed(three_way_mixing, sources));
  write_signals("examples.wav", {sources[2], sources[0]});
  write_text("flat.csv", "value,density\n0,1\n1,1\n2,1\n");
  run("gaussline separate in.wav -o out.wav --source-sample examples.wav --source-density flat.csv");
  const Signals outputs = signals_of("out.wav");
  for (std::size_t k = 0; k < 3; ++k) EXPECT_GT(best_db(sources[(k + 2) % 3], {outputs[k]}), 28);
  expect_refusal("gaussline separate in.wav -o other.wav --source-sample examples.wav", 2, "one for each");
  expect_refusal("gaussline separate in.wav -o other.wav --complex", 2, "pairs");
}

TEST_F(Models, TheRadioSceneIsSeparatedAndTheCommandAgrees) {
  EXPECT_THAT(run("gaussline demo --radio").out,
              testing::ContainsRegex("16-qam +-?[0-9.]+ dB +[34][0-9]\\.[0-9] dB"));
  EXPECT_THAT(run("gaussline separate demo/antennas.wav -o out.wav --complex").err,
              testing::HasSubstr("Locked, separated."));
}

}  // namespace
}  // namespace gaussline::test
