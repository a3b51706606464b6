// score and classify.
#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Scoring : public Workspace {
 protected:
  /// Two states far apart in the first channel, by turns.
  void write_states(const std::string& name, const std::string& header, const std::string& even,
                    const std::string& odd, std::size_t frames = 400) const {
    const Signals s = three_sources(frames);
    std::string text = header + '\n';
    for (std::size_t t = 0; t < frames; ++t)
      text += std::to_string(s[1][t] + (t % 2 == 0 ? 0 : 9)) + ',' + std::to_string(s[0][t]) + ',' +
              (t % 2 == 0 ? even : odd) + '\n';
    write_text(name, text);
  }
};

TEST_F(Scoring, FindsAndBlamesAFaultAndDrawsIt) {
  Signals x = three_sources(3000);
  x[1][2500] = 6;
  write_signals("in.wav", x, 10);
  const Outcome outcome =
      run("gaussline score in.wav -o out.csv --plot out.svg && sed -n '1p;2502p' out.csv | cut -d, -f1,4");
  EXPECT_EQ(outcome.out, "time (s),blame\n250,ch1\n");
  EXPECT_THAT(outcome.err, HasSubstr("Most surprising: frame 2500 (250 s)"));
  EXPECT_THAT(text_of("out.svg"), HasSubstr("Surprise in in.wav"));
  run("gaussline score - -o - --block 7 < in.wav | cmp - out.csv");
  run("gaussline score in.wav -o out.wav --blame");
  const Signals scores = signals_of("out.wav");
  ASSERT_EQ(scores.size(), 5U);
  EXPECT_LT(scores[1][2500], 1e-5);
  EXPECT_GT(scores[3][2500], 20);
}

TEST_F(Scoring, ASavedModelFindsItsColumnsByName) {
  write_states("a.csv", "flow,=heat,state", "idle", "busy");
  run("gaussline score a.csv -o first.csv --train 300 --components 2 --save model");
  run("awk -F, -v OFS=, '{print $2, $1, $3}' a.csv > b.csv && gaussline score b.csv -o again.csv --load "
      "model");
  EXPECT_EQ(text_of("again.csv"), text_of("first.csv"));
  EXPECT_THAT(text_of("first.csv"), HasSubstr(",'=heat\n"));
  write_states("c.csv", "flow,cold,state", "idle", "busy");
  expect_refusal("gaussline score c.csv -o out.csv --load model", 1, "has =heat, which c.csv lacks");
  run("gaussline score c.csv -o out.csv --load model --channels 0,1 && cmp <(cut -d, -f2,3 out.csv) <(cut "
      "-d, -f2,3 first.csv)");
}

TEST_F(Scoring, SaysWhenThereAreTooFewFrames) {
  write_states("few.csv", "a,b,state", "x", "y", 12);
  expect_refusal("gaussline score few.csv -o out.csv", 1, "too few frames");
  expect_refusal("gaussline score few.csv -o out.csv --layers 3", 1, "at least 32 frames");
  expect_refusal("gaussline score few.csv -o out.csv --train 400", 1, "has only 12");
  expect_refusal("gaussline score few.csv -o out.csv --layers 3 --components 2", 2, "not both");
}

TEST_F(Scoring, ClassifiesByTextOrNumberLabels) {
  write_states("words.csv", "a,b,state", "idle", "@busy");
  const Outcome outcome = run("gaussline classify words.csv words.csv --label state -o out.csv");
  EXPECT_THAT(outcome.out, HasSubstr("Accuracy 100.00%: 400 of 400"));
  EXPECT_THAT(text_of("out.csv"), StartsWith("state,predicted,p_@busy,p_idle\nidle,idle,"));
  EXPECT_THAT(text_of("out.csv"), HasSubstr("\n'@busy,"));

  write_states("train.csv", "a,b,state", "10", "-2");
  write_states("test.csv", "a,b,state", "10.0", "7");
  run("gaussline classify train.csv --label state --density parzen --priors equal --save model");
  EXPECT_THAT(run("gaussline classify test.csv --load model --label state -o out.csv").out,
              HasSubstr("Accuracy 50.00%"));
  EXPECT_THAT(text_of("out.csv"), StartsWith("state,predicted,p_-2,p_10\n10.0,10,"));
}

TEST_F(Scoring, KeepsIdsMixedLabelsAndSmallSignalsOnLargeOffsets) {
  write_states("plain.csv", "a,b,state", "1.50", "fault");
  run("awk -F, 'NR == 1 {print \"id,\" $0; next} {printf \"%d,%.6f,%s,%s\\n\", NR * 7 % 401, $1 + 1e9, $2, "
      "$3}' plain.csv > far.csv");
  run("gaussline classify far.csv --label state --priors 1.500=1,fault=2 --save model && tail -n +2 far.csv "
      "| tac | cat <(head -1 far.csv) - > back.csv");
  EXPECT_THAT(run("gaussline classify back.csv --load model --label state -o out.csv").out,
              HasSubstr("Accuracy 100.00%"));
  EXPECT_THAT(text_of("out.csv"), StartsWith("id,state,predicted,p_1.5,p_fault\n0,fault,fault,"));

  run("for x in plain far; do sed 's/,[^,]*$//' $x.csv > in.csv; gaussline whiten in.csv -o $x.wav --rate 1 "
      "--passes 1 --mean $x-mean.csv; done");
  EXPECT_NEAR(signals_of("far.wav")[0][100], signals_of("plain.wav")[0][100], 1e-4);
  EXPECT_NEAR(matrix_of("far-mean.csv")[0][0], 1e9 + matrix_of("plain-mean.csv")[0][0], 1e-4);
}

TEST_F(Scoring, CleaningPutsALargeOffsetBack) {
  write_signals("in.wav", mixed(three_way_mixing, three_sources(6000)), 100);
  run("gaussline convert in.wav -o near.csv && awk -F, 'NR == 1 {print; next} {printf \"%s,%.7f,%s,%s\\n\", "
      "$1, $2 + 1e7, $3, $4}' near.csv > far.csv");
  run("for x in near far; do gaussline separate $x.csv --remove 1 -o - | tail -n +2 > $x-clean.csv; done; "
      "gaussline separate far.csv --remove 1 -o far.wav");
  const auto near = matrix_of("near-clean.csv");
  const auto far = matrix_of("far-clean.csv");
  for (std::size_t t = 0; t < near.size(); ++t) ASSERT_NEAR(far[t][1] - 1e7, near[t][1], 0.05);
  EXPECT_NEAR(signals_of("far.wav")[0][50], far[50][1], 0.5);
}

TEST_F(Scoring, ClassifyNamesWhatIsWrong) {
  write_states("good.csv", "a,b,state", "x", "y");
  write_states("one.csv", "a,b,state", "x", "x");
  write_states("few.csv", "a,b,state", "x", "y", 7);
  write_states("other.csv", "a,c,state", "x", "y");
  const std::string rest = " --label state -o out.csv -q";
  expect_refusal("gaussline classify one.csv good.csv" + rest, 1, "only one class");
  expect_refusal("gaussline classify few.csv good.csv" + rest, 1, "'y' has 3");
  expect_refusal("gaussline classify good.csv other.csv" + rest, 1,
                 "has b, which other.csv lacks; it has c instead");
  expect_refusal("gaussline classify good.csv good.csv --priors x=1" + rest, 2, "no weight for 'y'");
  expect_refusal("gaussline classify good.csv good.csv --label kind -o out.csv", 2, "no column 'kind'");
  expect_refusal("gaussline classify good.csv one.csv --label state -o good.csv -q", 2, "good.csv");
}

}  // namespace
}  // namespace gaussline::test
