#include <cmath>

#include "cli/workspace.hpp"
#include "dsp/tones.hpp"

namespace gaussline::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kMixtureFrames = 32'768;

class Stages : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_signals("in.wav", mixture_);
  }

  void write_part(const std::string& name, std::size_t first, std::size_t end) const {
    Signals part;
    for (const std::vector<float>& channel : mixture_)
      part.emplace_back(channel.begin() + first, channel.begin() + end);
    write_signals(name, part);
  }

  /// Expects `output` to be the file's matrix times the input less mean.csv.
  void expect_reproduced(const std::string& matrix, const Signals& output) const {
    Signals centred = mixture_;
    const std::vector<double> mean = matrix_of("mean.csv").at(0);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      for (float& sample : centred[channel]) sample = static_cast<float>(sample - mean.at(channel));
    }
    const Signals expected = mixed(matrix_of(matrix), centred);
    ASSERT_EQ(output.size(), expected.size());
    for (std::size_t row = 0; row < output.size(); ++row)
      EXPECT_LT(largest_difference(output[row], expected[row]), 1e-4);
  }

  Signals sources_ = three_sources(kMixtureFrames);
  Signals mixture_ = mixed(three_way_mixing, sources_, 5);
};

TEST_F(Stages, GaussianizeGivesNormalQuantiles) {
  write_signals("skewed.wav", {sources_[2]});
  run("gaussline gaussianize skewed.wav -o out.wav");
  std::vector<float> output = signals_of("out.wav").at(0);
  ASSERT_EQ(output.size(), kMixtureFrames);
  std::ranges::sort(output);
  for (const double z : {-1.5, 0.0, 1.0, 2.0}) {
    EXPECT_NEAR(output[static_cast<std::size_t>(kMixtureFrames * std::erfc(-z / std::sqrt(2)) / 2)], z, 0.06);
  }
}

TEST_F(Stages, WhitenGivesIdentityCovarianceAndTheMatrixThatMadeIt) {
  for (const std::string form : {"symmetric", "principal"}) {
    run("gaussline whiten in.wav -o out.wav --passes 1 --matrix W.csv --mean mean.csv --form " + form);
    const Signals output = signals_of("out.wav");
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t b = 0; b < 3; ++b)
        EXPECT_NEAR(covariance(output.at(a), output.at(b)), a == b ? 1 : 0, 0.05);
    }
    expect_reproduced("W.csv", output);
  }
}

TEST_F(Stages, SeparateFindsTheSourcesAndDescribesThem) {
  const std::string summary = run("gaussline separate in.wav -o out.wav").err;
  for (const std::vector<float>& source : sources_) EXPECT_GT(best_db(source, signals_of("out.wav")), 30);
  EXPECT_THAT(summary, HasSubstr("Locked, separated. Rank 3 of 3."));
  EXPECT_THAT(summary, testing::ContainsRegex("% +-?0\\.0[0-9] +-1\\.[12][0-9] +0\\.0[0-9]+ +yes"))
      << "the flat source";
}

TEST_F(Stages, SeparateTakesAFileWhoseMixtureJumpsStretchByStretch) {
  Signals jumping = mixture_;
  for (std::size_t t = 24'000; t < kMixtureFrames; ++t) {
    std::swap(jumping[0][t], jumping[1][t]);
    jumping[2][t] = 10 - jumping[2][t];
  }
  write_signals("jumping.wav", jumping);
  const std::string summary = run("gaussline separate jumping.wav -o out.wav --passes 1").err;
  EXPECT_THAT(summary, testing::ContainsRegex("the mixture jumps at 0\\.(499|5)"));
  Signals before = signals_of("out.wav");
  for (std::vector<float>& channel : before) channel.resize(23'900);
  for (std::vector<float> source : sources_) {
    source.resize(23'900);
    EXPECT_GT(best_db(source, before), 28);
  }
}

TEST_F(Stages, SeparateSaysWhenThereIsNothingToSplit) {
  write_signals("mono.wav", {mixture_[0], mixture_[0]});
  EXPECT_THAT(run("gaussline separate mono.wav -o out.wav -q").err, HasSubstr("a single signal"));
}

TEST_F(Stages, SeparateDoesNotTakeAFadeForNothingLearned) {
  auto faded = mixture_;
  for (std::vector<float>& channel : faded) {
    const std::vector<float> loud = channel;
    for (const float sample : loud) channel.push_back(sample / 1000);
  }
  write_signals("faded.wav", faded);
  const std::string summary = run("gaussline separate faded.wav -o out.wav").err;
  EXPECT_THAT(summary, HasSubstr("Rank 0 of 3"));
  EXPECT_THAT(summary, testing::Not(HasSubstr("warning")));
}

TEST_F(Stages, TheEmbeddingExampleDoesWhatTheCommandDoes) {
  write_signals("four.f32", {mixture_[0], mixture_[1], mixture_[2], mixture_[0]});
  run("gaussline separate four.f32 --input-channels 4 --rate 48000 -o out.f32; embed_example <four.f32 | cmp "
      "- out.f32");
}

TEST_F(Stages, SeparatesMatricesReproduceItsOutputs) {
  for (const std::size_t components : {3, 2}) {
    run("gaussline separate in.wav -o out.wav --passes 2 --unmixing B.csv --mixing A.csv --mean mean.csv "
        "--components " +
        std::to_string(components));
    const Signals output = signals_of("out.wav");
    ASSERT_EQ(output.size(), components);
    expect_reproduced("B.csv", output);
    const Signals round_trip = mixed(matrix_of("B.csv"), mixed(matrix_of("A.csv"), output));
    for (std::size_t row = 0; row < components; ++row)
      EXPECT_LT(largest_difference(round_trip[row], output[row]), 1e-4);
  }
}

TEST_F(Stages, RemoveTakesOutThePlainRunsOutputFromTheFirstFrameAndKeepsOffsets) {
  run("gaussline separate in.wav -o plain.wav; gaussline separate in.wav -o clean.wav --remove 1");
  Signals remaining = sources_;
  for (std::vector<float>& source : remaining) {
    if (best_db(source, {signals_of("plain.wav").at(1)}) > 20) std::ranges::fill(source, 0.0F);
  }
  ASSERT_NE(remaining, sources_);
  const Signals expected = mixed(three_way_mixing, remaining, 5);
  const Signals cleaned = signals_of("clean.wav");
  for (std::size_t row = 0; row < 3; ++row)
    EXPECT_LT(largest_difference(cleaned.at(row), expected[row]), 0.25);

  run("gaussline separate in.wav -o same.wav --remove none");
  EXPECT_EQ(signals_of("same.wav"), mixture_);
}

TEST_F(Stages, TriggersAreNotLearnedFromAndRemoveCopiesWhatIsNotSelected) {
  std::string table = "time (s),a,Trigger,b,spare,c,note\n";
  for (std::size_t frame = 0; frame < 2000; ++frame) {
    const auto cell = [&](std::size_t channel) { return "," + std::to_string(mixture_[channel][frame]); };
    table += std::to_string(static_cast<double>(frame) / 8000) + cell(0) + (frame % 100 == 0 ? ",1" : ",0") +
             cell(1) + ",0.123456789012" + cell(2) + ",rest\n";
  }
  write_text("in.csv", table);
  const std::string separate = "gaussline separate in.csv --exclude spare ";
  EXPECT_THAT(run(separate + "-o out.wav").err,
              testing::AllOf(HasSubstr("3 channels"), HasSubstr("Trigger")));
  run(separate + "-o out.wav --keep-unselected");
  EXPECT_EQ(signals_of("out.wav").at(3), signals_of("in.csv").at(1));
  run(separate + "-o clean.csv --remove 0");
  run("cmp <(cut -d, -f1,3,5,7 in.csv) <(cut -d, -f1,3,5,7 clean.csv)");
  EXPECT_NE(signals_of("clean.csv").at(0), signals_of("in.csv").at(0));
}

class EachStage : public Stages, public testing::WithParamInterface<const char*> {
 protected:
  Outcome run_stage(const std::string& arguments) {
    return run("gaussline " + std::string(GetParam()) + " " + arguments);
  }
};

TEST_P(EachStage, GivesTheSameBitsWhateverTheBlockOrTheOtherChannels) {
  write_part("in.wav", 0, 6000);
  write_signals("wide.wav", {signals_of("in.wav")[2], std::vector<float>(6000, 1), signals_of("in.wav")[0],
                             signals_of("in.wav")[1]});
  run_stage("in.wav -o whole.wav");
  run_stage("in.wav -o small.wav --block 7");
  run_stage("wide.wav -o picked.wav --channels 2,3,0");
  EXPECT_EQ(signals_of("small.wav"), signals_of("whole.wav"));
  EXPECT_EQ(signals_of("picked.wav"), signals_of("whole.wav"));
}

TEST_P(EachStage, ResumesBitForBit) {
  write_part("in.wav", 0, 9000);
  write_part("first.wav", 0, 3001);
  write_part("second.wav", 3001, 7000);
  write_part("third.wav", 7000, 9000);
  run_stage("in.wav -o whole.f32");
  run_stage("first.wav -o 1.f32 --save state");
  run_stage("second.wav -o 2.f32 --load state --save state");
  run_stage("third.wav -o 3.f32 --load state");
  run("cat 1.f32 2.f32 3.f32 | cmp - whole.f32");
}

TEST_P(EachStage, AFrozenStateGivesWhatLearningFirstGave) {
  write_part("in.wav", 0, 6000);
  run_stage("in.wav -o learned.wav --passes 1");
  run_stage("in.wav -o /dev/null --save state");
  run_stage("in.wav -o frozen.wav --load state --freeze --save frozen");
  run_stage("in.wav -o thawed.wav --load frozen --thaw");
  EXPECT_EQ(signals_of("frozen.wav"), signals_of("learned.wav"));
  EXPECT_NE(signals_of("thawed.wav"), signals_of("learned.wav"));
}

INSTANTIATE_TEST_SUITE_P(Commands, EachStage,
                         testing::Values("gaussianize --window 1001", "whiten --highpass 100 --notch 50",
                                         "separate --lowpass 20000", "separate --model homomorphic"));

TEST_F(Stages, CleaningAPipeResumesBitForBit) {
  write_part("first.wav", 0, 20'001);
  write_part("second.wav", 20'001, kMixtureFrames);
  const std::string clean = "gaussline separate - --remove 0 ";
  run(clean + "<in.wav -o whole.f32");
  run(clean + "<first.wav -o 1.f32 --save state");
  run(clean + "<second.wav -o 2.f32 --load state");
  run("cat 1.f32 2.f32 | cmp - whole.f32");
  run("gaussline separate second.wav -o sources.wav --load state");
  EXPECT_GT(best_db({sources_[0].begin() + 20'001, sources_[0].end()}, signals_of("sources.wav")), 30);
}

TEST_F(Stages, AStateThatDoesNotFitIsRefused) {
  run("gaussline whiten in.wav -o out.wav --highpass 1 --save state; head -c -9 state >cut");
  const std::string load = "gaussline whiten in.wav -o out.wav --load ";
  expect_refusal(load + "state --highpass 2", 2, "saved with --highpass 1");
  expect_refusal(load + "state --highpass 1 --channels 0,1", 2, "3 channels");
  expect_refusal(load + "state --highpass 1 --form principal", 2, "other settings");
  expect_refusal(load + "cut --highpass 1", 1, "cut");
  expect_refusal("gaussline separate in.wav -o out.wav --load state --highpass 1", 1, "whitener");
  EXPECT_THAT(run(load + "state --freeze --notch 50").err,
              HasSubstr("warning: state was saved with --highpass 1"));
}

TEST_F(Stages, MissingSamplesAreCountedOnce) {
  mixture_[1][500] = mixture_[2][900] = std::nanf("");
  write_part("in.wav", 0, 2000);
  EXPECT_THAT(run("gaussline gaussianize in.wav -o out.wav --passes 2").err, HasSubstr(" 2 missing samples"));
}

}  // namespace
}  // namespace gaussline::test
