#include <cmath>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using Demo = Workspace;

TEST_F(Demo, SeparatesTheSceneIntoSoundsThatDoNotClip) {
  const std::string report = run("gaussline demo --duration 10").out;
  for (const std::string name : {"music-box", "flute", "guitar", "brushes"}) {
    EXPECT_THAT(report,
                testing::ContainsRegex(name + " +-?[0-9]\\.[0-9] dB +([3-9]|1[0-2])[0-9]\\.[0-9] dB +demo/"));
  }
  for (const std::string name : {"mixture", "separated", "separated-3"}) {
    const std::vector<float> sound = signals_of("demo/" + name + ".wav").at(0);
    EXPECT_LE(std::abs(std::ranges::max(sound, {}, [](float sample) { return std::abs(sample); })), 0.9001);
    EXPECT_GT(std::sqrt(covariance(sound, sound)), 0.03);
  }
}

TEST_F(Demo, ReportsTheTruthAboutTheFilesGiven) {
  const Signals sources = three_sources(40'000);
  write_signals("a.wav", {sources[0]}, 8000);
  write_signals("b.wav", mixed({{0, 1e-4, 0}, {0, 0, 1}}, sources), 8000);
  const std::string row = run("gaussline demo a.wav b.wav -o trial | grep ' b.wav'").out;
  std::string word;
  std::string path;
  double before = 0;
  double after = 0;
  std::istringstream(row) >> word >> before >> word >> after >> word >> path;
  EXPECT_NEAR(before, best_db(sources[1], signals_of("trial/mixture.wav")), 0.1);
  EXPECT_NEAR(after, best_db(sources[1], signals_of(path)), 0.1);
  EXPECT_GT(after, 30);
}

}  // namespace
}  // namespace gaussline::test
