#include <csignal>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using testing::HasSubstr;

class Safety : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_signals("in.wav", three_sources(50'000));
  }
};

TEST_F(Safety, NoOutputReplacesAnInputOrAnotherOutput) {
  run("ln -s in.wav link.wav; gaussline separate in.wav -o /dev/null --save state.wav");
  const std::string before = text_of("in.wav") + text_of("state.wav");
  for (const std::string outputs :
       {"-o ./in.wav", "-o link.wav", "-o out.wav --save in.wav", "-o out.wav --unmixing in.wav",
        "-o out.wav --mixing ./out.wav", "-o state.wav --load state.wav",
        "-o out.wav --load state.wav --mean state.wav"}) {
    expect_refusal("gaussline separate in.wav " + outputs, 2, ".wav");
  }
  EXPECT_TRUE(text_of("in.wav") + text_of("state.wav") == before);
}

TEST_F(Safety, AFailedWriteIsAnErrorAndLeavesTheEarlierFile) {
  write_text("out.wav", "earlier");
  expect_refusal("ulimit -f 100; gaussline whiten in.wav -o out.wav --matrix W.csv", 1, "out.wav");
  EXPECT_EQ(text_of("out.wav"), "earlier");
  expect_refusal("gaussline convert in.wav -o - >/dev/full", 1, "standard output");
  expect_refusal("gaussline info in.wav >/dev/full", 1, "standard output");
  expect_refusal("gaussline whiten in.wav -o - --save state | true", 1, "standard output");
}

TEST_F(Safety, CtrlCLeavesAValidFileOfWhatWasDone) {
  // The pipe stays open, so only the signal can end the run. `cat` returns once most of it has been read.
  const Outcome outcome = attempt(R"(mkfifo ../pipe
      env --default-signal=INT gaussline gaussianize - -o out.wav --save state <../pipe & job=$!
      exec 3>../pipe; cat in.wav >&3; kill -INT $job; wait $job)");
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted; out.wav is valid"));
  EXPECT_THAT(file_names(), testing::ElementsAre("in.wav", "out.wav", "state"));

  const Signals done = signals_of("out.wav");
  EXPECT_GT(done[0].size(), 10'000);
  run("gaussline gaussianize in.wav -o whole.wav");
  Signals expected = signals_of("whole.wav");
  for (std::vector<float>& channel : expected) channel.resize(done[0].size());
  EXPECT_TRUE(done == expected);
}

TEST_F(Safety, StoppingWhileItLearnsLeavesTheEarlierFile) {
  write_text("out.wav", "earlier");
  const Outcome outcome = attempt(R"(gaussline separate in.wav -o out.wav --passes 1000 & job=$!
      until (($(ls -A | wc -l) > 2)) || ! kill -0 $job; do sleep 0.01; done; kill -TERM $job; wait $job)");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.err, HasSubstr("nothing was written"));
  EXPECT_THAT(file_names(), testing::ElementsAre("in.wav", "out.wav"));
  EXPECT_EQ(text_of("out.wav"), "earlier");
}

}  // namespace
}  // namespace gaussline::test
