// What `separate` says of its result, in words and as JSON.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using Summary = Workspace;
using nlohmann::json;

/// The first two cells of each row of the printed table: the outputs, and their power in percent.
std::vector<std::pair<std::string, double>> printed_powers(const std::string& summary) {
  std::istringstream lines(summary.substr(summary.find("strongest on")));
  std::vector<std::pair<std::string, double>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::pair<std::string, double> row;
    if (std::istringstream(line) >> row.first >> row.second) rows.push_back(row);
  }
  return rows;
}

/// Three sources, whose mixture is another from frame 65,536 to frame 131,072.
Signals mixture_with_an_interlude(std::size_t frames) {
  const Signals sources = three_sources(frames);
  Signals readings = mixed(three_way_mixing, sources);
  const Signals other = mixed({{0.2, 1, 1}, {1, 0.3, 0.5}, {0.9, -0.7, 0.2}}, sources);
  for (std::size_t c = 0; c < 3; ++c) std::copy_n(&other[c][65'536], 65'536, &readings[c][65'536]);
  return readings;
}

TEST_F(Summary, JsonFollowsTheOutputsAndTheTableTheirPower) {
  const Signals sources = three_sources(65'536);
  // The sources' powers across the channels are 1.5, 24 and 6, and the last channel adds no rank.
  Signals readings = mixed({{1, 2, -1}, {0.5, -4, 1}, {-0.5, 2, 2}, {0, 0, 0}}, sources);
  const std::vector<double> shares{1.5 / 31.5, 24 / 31.5, 6 / 31.5};
  readings[0][30'000] = std::nanf("");
  write_signals("in.wav", readings);
  const Outcome outcome = run("gaussline separate in.wav -o out.wav --passes 2 --json");
  const json summary = json::parse(outcome.out);
  EXPECT_EQ(summary["model"], "linear");
  EXPECT_EQ(summary["separated"], true);
  EXPECT_EQ(summary["rank"], 3);
  EXPECT_EQ(summary["counts"]["frames"], 65'536);
  EXPECT_EQ(summary["counts"]["missing_samples"], 1);
  EXPECT_EQ(summary["removed"], json::array());
  EXPECT_TRUE(summary["jumps"].is_null());

  const Signals outputs = signals_of("out.wav");
  ASSERT_EQ(summary["outputs"].size(), outputs.size());
  const auto rows = printed_powers(outcome.err);
  ASSERT_EQ(rows.size(), 3U);
  for (std::size_t place = 0; place < 3; ++place) {
    const std::size_t source = (place + 1) % 3;
    const std::size_t index = std::stoul(rows[place].first);
    EXPECT_GT(best_db(sources[source], {outputs[index]}), 25);
    EXPECT_NEAR(rows[place].second, 100 * shares[source], 3);
    EXPECT_NEAR(summary["outputs"][index]["power_share"].get<double>(), shares[source], 0.03);
    EXPECT_EQ(summary["outputs"][index]["separated"], true);
    EXPECT_EQ(summary["outputs"][index]["lost"], false);
  }
  const json& spare = summary["outputs"][3];
  EXPECT_EQ(spare["active"], false);
  EXPECT_TRUE(spare["dependence"].is_null());

  const json cleaned =
      json::parse(run("gaussline separate in.wav -o rest.wav --passes 2 --remove 1 --json").out);
  EXPECT_EQ(cleaned["removed"], json::array({1}));
  EXPECT_EQ(cleaned["outputs"], summary["outputs"]);
}

TEST_F(Summary, AComplexSourceHasOneRowAndTwoOutputs) {
  run("gaussline demo --radio");
  const Outcome outcome = run("gaussline separate demo/antennas.wav -o out.wav --complex --remove 3 --json");
  const json summary = json::parse(outcome.out);
  EXPECT_EQ(summary["outputs"].size(), 8U);
  EXPECT_EQ(summary["removed"], json::array({2, 3}));
  std::vector<std::string> numbers;
  double total = 0;
  for (const auto& [number, power] : printed_powers(outcome.err)) {
    numbers.push_back(number);
    total += power;
  }
  EXPECT_THAT(numbers, testing::UnorderedElementsAre("0-1", "2-3", "4-5", "6-7"));
  EXPECT_NEAR(total, 100, 0.2);
}

TEST_F(Summary, WarnsThatALostSourceIsNotRemoved) {
  Signals readings = mixture_with_an_interlude(131'072);
  write_signals("in.wav", readings);
  const Outcome outcome =
      run("gaussline separate in.wav -o out.wav --passes 0 --remove 1 --save state --json");
  EXPECT_EQ(json::parse(outcome.out)["outputs"][1]["lost"], true);
  EXPECT_EQ(json::parse(outcome.out)["removed"], json::array({1}));
  EXPECT_THAT(outcome.err, testing::HasSubstr("(lost its source)"));
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("output 1 lost its source at 1\\.[345][0-9]* s and ended without it"));

  for (std::vector<float>& channel : readings) channel.erase(channel.begin(), channel.begin() + 100'000);
  write_signals("end.wav", readings);
  const Outcome frozen = run("gaussline separate end.wav -o out.wav --load state --freeze --remove 1 --json");
  EXPECT_EQ(json::parse(frozen.out)["removed"], json::array());
  EXPECT_THAT(frozen.err, testing::HasSubstr("output 1 had lost its source throughout"));
  EXPECT_THAT(frozen.err, testing::Not(testing::HasSubstr("Removed")));
  EXPECT_GT(best_db(readings[0], {signals_of("out.wav")[0]}), 80);
}

TEST_F(Summary, WarnsOfASourceThatWasLostAndFoundAgain) {
  write_signals("in.wav", mixture_with_an_interlude(200'000));
  const std::string command = "gaussline separate in.wav -o out.wav --passes 0 --remove 1 --json";
  const Outcome outcome = run(command);
  EXPECT_EQ(json::parse(outcome.out)["outputs"][1]["lost"], false);
  EXPECT_THAT(outcome.err, testing::ContainsRegex(
                               "output 1 lost its source at [0-9.]+ s, so it was not removed for 1\\.[2-5]"));
  EXPECT_EQ(run(command + " --block 100").err, outcome.err);
}

TEST_F(Summary, GivesNoFigureForADependenceThatWasNotMeasured) {
  write_signals("short.wav", mixed(three_way_mixing, three_sources(600)));
  write_signals("long.wav", mixed(three_way_mixing, three_sources(30'000)));
  for (const std::string input : {"short.wav", "long.wav --components 1"}) {
    const Outcome outcome = run("gaussline separate " + input + " -o out.wav --json");
    const json summary = json::parse(outcome.out);
    EXPECT_TRUE(summary.at("dependence").is_null()) << input;
    EXPECT_EQ(summary["outputs"][0]["active"], true);
    EXPECT_TRUE(summary["outputs"][0].at("dependence").is_null()) << input;
    EXPECT_THAT(outcome.err, testing::Not(testing::ContainsRegex("nan|Dependence left")));
    EXPECT_THAT(outcome.err, testing::ContainsRegex(" -  no "));
  }
}

TEST_F(Summary, DoesNotCallOutputsMixedBeforeTheyAreJudged) {
  const Outcome outcome = run("cp '" GAUSSLINE_STORED_STATES
                              "'/frozen_separator.* .\n"
                              "gaussline separate frozen_separator.csv --channels 'in*' --rate 48000 -o "
                              "out.wav --load frozen_separator.gaussline --remove 0");
  EXPECT_THAT(outcome.err, testing::HasSubstr("Locked, not yet judged."));
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("not fully separated")));
}

TEST_F(Summary, JsonSharesStandardOutputWithNothing) {
  write_signals("in.wav", three_sources(1000));
  expect_refusal("gaussline separate in.wav -o - --json", 2, "standard output");
  expect_refusal("gaussline separate in.wav -o out.wav --mixing - --json", 2, "standard output");
}

}  // namespace
}  // namespace gaussline::test
