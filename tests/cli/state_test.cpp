// What --save writes, and how --load fits it to a recording.
#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include "cli/workspace.hpp"
#include "gaussline/gaussline.hpp"

namespace gaussline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class States : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_signals("abc.wav", mixed(three_way_mixing, three_sources(6000), 5), 250);
    run("gaussline convert abc.wav -o - --output-format csv | sed '1s/ch0,ch1,ch2/a,b,c/' > abc.csv\n"
        "awk -F, -v OFS=, '{print $1, $4, $2, $3}' abc.csv > cab.csv");
  }

  template <class Made>
  Made loaded(const std::string& name) {
    const std::string bytes = text_of(name);
    return Made::load(std::as_bytes(std::span(bytes)));
  }

  /// Columns c, a, b as a, b, c.
  template <class Column>
  static std::vector<Column> in_order(std::vector<Column> columns) {
    std::rotate(columns.begin(), columns.begin() + 1, columns.end());
    return columns;
  }
};

TEST_F(States, AFileIsTheStagesOwnAndFiltersInTheLibrary) {
  run("gaussline whiten abc.csv -o /dev/null --highpass 1 --notch 50 --save state\n"
      "gaussline whiten abc.wav -o next.wav --load state");
  auto whitener = loaded<Whitener>("state");
  EXPECT_EQ(whitener.save().size(), text_of("state").size());
  EXPECT_THAT(whitener.channel_names(), ElementsAre("a", "b", "c"));
  Signals x = signals_of("abc.wav");
  const std::vector<float*> buffers{x[0].data(), x[1].data(), x[2].data()};
  const OutputView view = planes(buffers.data(), x[0].size(), 3);
  ASSERT_TRUE(whitener.process(view, view));
  EXPECT_EQ(x, signals_of("next.wav"));
}

TEST_F(States, PiecesOfAnyLengthResumeWithOrWithoutTheFilterOptions) {
  for (const std::string command : {"separate", "whiten", "gaussianize", "score"}) {
    run("piece() { sed -n \"1p;$1p\" $2.csv | cut -d, -f2- | gaussline " + command +
        " - -o - --rate 250 \"${@:3}\" | tail -n +2 | cut -d, -f2-; }\n"
        "piece '2,$' abc --highpass 1 > whole\n"
        "{ piece 2 abc --highpass 1 --save s; piece 3,20 abc --load s --save s\n"
        "  piece 21,3000 abc --load s --save s --highpass 1; piece '3001,$' abc --load s; } > joined\n"
        "cmp whole joined");
  }
}

TEST_F(States, FrozenTheFilterStartsAfreshAndCleaningIsOfTheRawRecording) {
  run("gaussline separate abc.wav -o learned.wav --highpass 1 --passes 1 --save state");
  const std::string frozen = "gaussline separate abc.wav -o out.wav --load state --freeze ";
  EXPECT_EQ(run(frozen + "-q && cmp out.wav learned.wav").err, "");
  EXPECT_THAT(run(frozen + "--remove none").err, HasSubstr("warning: state was saved with --highpass 1"));
  EXPECT_EQ(signals_of("out.wav"), signals_of("abc.wav"));
  expect_refusal("gaussline separate abc.wav -o out.wav --load state --rate 500", 2, "at 250 Hz");
}

TEST_F(States, AfterResamplingTheFilterIsSavedForTheStagesRate) {
  const std::string whiten = "gaussline whiten abc.wav -q --resample 80 ";
  run(whiten + "-o /dev/null --highpass 1 --notch 20,50 --save state");
  EXPECT_EQ(loaded<Whitener>("state").filter()->config(),
            (FilterConfig{.channels = 3, .rate_hz = 80, .highpass_hz = 1, .notches_hz = {20}}));
  EXPECT_EQ(run(whiten + "-o given.wav --load state --highpass 1 --notch 20,50").err, "");
  run(whiten + "-o less.wav --load state --highpass 1 --notch 20\n" + whiten +
      "-o own.wav --load state\ncmp less.wav own.wav");
  expect_refusal(whiten + "-o out.wav --load state --highpass 2", 2,
                 "saved with --highpass 1 --notch 20 at 80 Hz");
}

TEST_F(States, PriceAndClassifyKeepTheirFiltersAndFindTheirChannels) {
  const std::string price = "gaussline price --device sign --lags 4 --json -q ";
  run(price + "abc.csv --highpass 1 --save state");
  EXPECT_EQ(loaded<PriceAnalyser>("state").filter()->config().highpass_hz, 1);
  EXPECT_EQ(run(price + "cab.csv --load state").out, run(price + "abc.csv --load state --highpass 1").out);

  run("for x in abc cab; do paste -d, $x.csv <(awk -F, '{print NR == 1 ? \"k\" : ($2 > 5)}' abc.csv) > "
      "k$x.csv; done\n"
      "gaussline classify kabc.csv kabc.csv --label k --highpass 1 --save model -o first.csv\n"
      "gaussline classify kcab.csv --label k --load model -o again.csv && cmp first.csv again.csv");
  EXPECT_EQ(loaded<Classifier>("model").filter()->config().highpass_hz, 1);
}

TEST_F(States, ChannelsInAnotherOrderStayUnderTheirNames) {
  for (const std::string command : {"gaussianize", "whiten", "separate --remove 1"}) {
    run("stage='gaussline " + command +
        "'; $stage abc.csv -o /dev/null --notch 50 --save state\n"
        "for x in abc cab; do for to in csv edf; do $stage $x.csv -o out-$x.$to --load state; done; done");
    EXPECT_EQ(run("head -1 out-cab.csv").out, "time (s),c,a,b\n");
    EXPECT_THAT(text_of("out-cab.edf"), testing::ContainsRegex("c {15}a {15}b {15}"));
    for (const std::string to : {".csv", ".edf"})
      EXPECT_EQ(in_order(signals_of("out-cab" + to)), signals_of("out-abc" + to)) << command;
  }
}

TEST_F(States, MatricesFollowTheInputsOrder) {
  run("gaussline separate abc.csv -o /dev/null --save separator; gaussline whiten abc.csv -o /dev/null "
      "--save whitener\n"
      "for x in abc cab; do gaussline whiten $x.csv -o /dev/null --load whitener --matrix W-$x\n"
      "gaussline separate $x.csv -o y-$x.csv --load separator --unmixing B-$x --mixing A-$x --mean m-$x; "
      "done\n"
      "cmp y-abc.csv y-cab.csv");
  const auto by_columns = [&](const std::string& name) {
    auto rows = matrix_of(name);
    for (auto& row : rows) row = in_order(row);
    return rows;
  };
  EXPECT_EQ(by_columns("B-cab"), matrix_of("B-abc"));
  EXPECT_EQ(by_columns("m-cab"), matrix_of("m-abc"));
  EXPECT_EQ(in_order(matrix_of("A-cab")), matrix_of("A-abc"));
  EXPECT_EQ(in_order(by_columns("W-cab")), matrix_of("W-abc"));
}

TEST_F(States, OtherChannelsAreCopiedOrLeftOutAndOtherNamesRefused) {
  run("gaussline gaussianize abc.csv --channels b,c -o bc.wav --passes 1 --save state; sed '1s/,c,/,x,/' "
      "cab.csv > xab.csv");
  const std::string load = "gaussline gaussianize --load state -o out.wav ";
  EXPECT_THAT(run(load + "cab.csv --keep-unselected").err, HasSubstr("not in state: a"));
  const Signals bc = signals_of("bc.wav");
  EXPECT_EQ(signals_of("out.wav"), (Signals{bc[1], signals_of("abc.wav")[0], bc[0]}));
  run(load + "cab.csv");
  EXPECT_EQ(signals_of("out.wav"), (Signals{bc[1], bc[0]}));
  expect_refusal(load + "xab.csv", 1, "state has c, which xab.csv lacks; it has x, a instead");
  run(load + "xab.csv --channels b,x && cmp out.wav bc.wav");
}

TEST_F(States, NamesThatAReaderMadeUpAreNotSaved) {
  run("tail -n +2 abc.csv > bare.csv; gaussline convert abc.wav --channels 0,1 -o iq.cf32");
  for (const std::string input : {"iq.cf32", "bare.csv", "abc.wav"}) {
    run("gaussline score " + input + " -o /dev/null --save state");
    EXPECT_THAT(loaded<Density>("state").channel_names(), testing::IsEmpty()) << input;
  }
  run("gaussline score cab.csv -o /dev/null --load state");
}

TEST_F(States, ChannelsChosenByNumberAreFoundAgain) {
  for (const std::string chosen : {"--channels 2,0,1", "--channels 1,2", "--exclude 0"}) {
    run("gaussline score abc.wav -o learned.csv --train all --save state " + chosen +
        "\ngaussline score abc.wav -o loaded.csv --load state\ncmp learned.csv loaded.csv");
  }
}

class Version1 : public Workspace {
 protected:
  static std::vector<std::string> cells_of(const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream stream(line + ',');
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    return cells;
  }

  /// `share` is of each output's range.
  void expect_stored_outputs(const std::string& name, const std::string& arguments, double share) {
    SCOPED_TRACE(name + ": " + arguments);
    const std::string stem = "'" GAUSSLINE_STORED_STATES "/" + name + "'";
    EXPECT_EQ(run("n=$(head -1 " + stem + ".csv | grep -o in | wc -l); cut -d, -f1-$n " + stem +
                  ".csv > in.csv\n"
                  "cut -d, -f$((n + 1))- " +
                  stem +
                  ".csv | grep -v nan > wanted.csv\n"
                  "gaussline " +
                  arguments + " in.csv -q -o got.csv --channels 'in*' --load " + stem + ".gaussline")
                  .err,
              "");
    run("awk -F, 'NR == 1 {for (k = 1; k <= NF; ++k) skip[k] = $k ~ /^(time.*|blame|predicted)$/}"
        "{s = \"\"; for (k = 1; k <= NF; ++k) if (!skip[k]) s = s \",\" $k; print substr(s, 2)}' got.csv > "
        "numbers.csv");
    const Signals got = signals_of("numbers.csv");
    const Signals wanted = signals_of("wanted.csv");
    ASSERT_EQ(got.size(), wanted.size());
    for (std::size_t k = 0; k < got.size(); ++k) {
      const auto [least, most] = std::ranges::minmax(wanted[k]);
      EXPECT_THAT(got[k], testing::Pointwise(testing::FloatNear(static_cast<float>(share * (most - least))),
                                             wanted[k]));
    }
  }
};

TEST_F(Version1, TheCommandsStatesGiveWhatTheyGave) {
  std::istringstream index(
      run("grep -E '^command_.*,(separate|score|classify),' '" GAUSSLINE_STORED_STATES "/index.csv'").out);
  for (std::string line; std::getline(index, line);) {
    const std::vector<std::string> row = cells_of(line);
    const std::string& command = row[2];
    const double share = command == "separate" && row[4] == "0" ? 0.02 : 1e-3;
    std::string arguments = command + (command == "classify" ? " " : " --freeze ") + row[6];
    expect_stored_outputs(row[0], arguments, share);
    const std::string filters = " --highpass 1 --notch 50";
    if (const std::size_t at = arguments.find(filters); at != std::string::npos)
      expect_stored_outputs(row[0], arguments.erase(at, filters.size()), share);
  }
}

TEST_F(Version1, AFilterAtTheRateBeforeResamplingStillLoads) {
  run("cp '" GAUSSLINE_STORED_STATES
      "'/command_filter_offsets_density.* .; cut -d, -f1,2 command_*.csv > in.csv");
  const std::string score =
      "gaussline score in.csv --channels 0,1 --rate 250 --resample 125 --load command_*.gaussline ";
  run(score + "-o given.csv --highpass 1 --notch 50\n" + score + "-o own.csv\ncmp given.csv own.csv");
}

TEST_F(Version1, PriceAddsToItsStatistics) {
  run("cp '" GAUSSLINE_STORED_STATES "'/command_analyser.gaussline state");
  write_signals("in.wav", {three_sources(1000)[0]}, 250);
  EXPECT_THAT(run("gaussline price in.wav --device sign --json --load state --highpass 1 --notch 50").out,
              HasSubstr("\"frames\": 4001"));
}

}  // namespace
}  // namespace gaussline::test
