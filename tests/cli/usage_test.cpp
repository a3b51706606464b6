#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using testing::HasSubstr;
using Usage = Workspace;

TEST_F(Usage, EveryCommandHasHelpWithExamples) {
  const std::string overview = run("gaussline --help").out;
  for (const std::string name : {"separate", "gaussianize", "whiten", "convert", "info", "demo"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + name + " "));
    EXPECT_THAT(run("gaussline " + name + " --help").out, HasSubstr("Examples:\n  gaussline " + name));
  }
  EXPECT_THAT(run("gaussline --version").out, testing::MatchesRegex("gaussline [0-9.]+\n"));
}

TEST_F(Usage, BadOptionsGiveOneLineAndStatusTwo) {
  write_signals("in.wav", three_sources(100));
  write_text("untimed.csv", "a,b\n1,2\n5,1\n2,7\n");
  for (const auto& [arguments, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "no command"},
           {"seperate in.wav", "'seperate' is not a command"},
           {"separate in.wav", "--output"},
           {"separate in.wav -o out.wav --fast", "--fast"},
           {"separate in.wav more.wav -o out.wav", "more.wav"},
           {"separate in.wav -o out.wav --model cubic", "linear or homomorphic"},
           {"separate in.wav -o out.wav --remove 3", "--remove: there is no '3'"},
           {"separate in.wav -o out.wav --components 4", "components"},
           {"separate in.wav -o out.wav --load ''", "--load takes a value"},
           {"separate in.wav -o out.wav --freeze", "--load"},
           {"separate - -o out.wav --passes 2 <in.wav", "needs a file"},
           {"separate untimed.csv -o out.csv", "--rate"},
           {"gaussianize in.wav -o out.wav --window 1000000000000", "--window takes a whole number"},
           {"gaussianize in.wav -o out.wav --block -1", "--block"},
           {"whiten in.wav -o out.wav --rate nan", "--rate"},
           {"convert in.wav -o out.xyz", "xyz"},
           {"convert in.wav -o out.wav --channels 2-1", "--channels"},
           {"convert in.wav -o out.wav --exclude 0-2", "no signal channel"},
           {"convert in.wav -o out.wav --lowpass 30000", "24000"},
           {"convert in.wav -o out.wav --resample 1", "4096 times"},
           {"demo in.wav", "'separate'"}}) {
    expect_refusal("gaussline " + arguments, 2, words);
  }
}

TEST_F(Usage, BadDataGivesOneLineAndStatusOne) {
  write_signals("in.wav", three_sources(100));
  write_signals("empty.wav", three_sources(0));
  write_text("junk.wav", "This is not a sound file, whatever its name says.");
  expect_refusal("gaussline whiten absent.wav -o out.wav", 1, "absent.wav");
  expect_refusal("gaussline whiten junk.wav -o out.wav", 1, "junk.wav");
  expect_refusal("gaussline whiten empty.wav -o out.wav", 1, "empty.wav");
  expect_refusal("gaussline whiten in.wav -o out.wav --load junk.wav", 1, "junk.wav");
  expect_refusal("gaussline whiten in.wav -o out.wav --save absent/state", 1, "absent/state");
}

TEST_F(Usage, ControlCharactersNeverReachTheTerminal) {
  write_text("in.csv", "time,a\x1b[2J,b\n0,1,2\n1,3,4\n");
  for (const std::string script :
       {"gaussline info in.csv", "gaussline info $'\\e[2J.csv'", "gaussline $'\\e[2J'"}) {
    const Outcome outcome = attempt(script);
    EXPECT_THAT(outcome.out + outcome.err, testing::AllOf(HasSubstr("[2J"), testing::Not(HasSubstr("\x1b"))));
  }
}

TEST_F(Usage, QuietSaysNothing) {
  write_signals("in.wav", three_sources(100));
  EXPECT_THAT(run("gaussline separate in.wav -o out.wav").err, HasSubstr("3 channels, 100 frames"));
  EXPECT_EQ(run("gaussline separate in.wav -o out.wav --quiet").err, "");
}

TEST_F(Usage, EveryCommandCanBeQuiet) {
  write_signals("in.wav", three_sources(2000));
  for (const std::string command : {"info in.wav", "price in.wav --device sign --save state",
                                    "demo --duration 1", "paper fig3 --quick"}) {
    const Outcome outcome = run("gaussline " + command + " --quiet");
    EXPECT_EQ(outcome.err, "");
    EXPECT_NE(outcome.out, "");
  }
}

TEST_F(Usage, ShowsProgressOnATerminal) {
  write_signals("in.wav", three_sources(20'000));
  const Outcome outcome =
      run("script -qec '(head -c 100000 in.wav; sleep 1; tail -c +100001 in.wav) | gaussline convert - -o "
          "out.wav' "
          "/dev/null");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\rConverting .*\r\x1b\\[KWrote out.wav"));
}

}  // namespace
}  // namespace gaussline::test
