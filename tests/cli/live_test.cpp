// The page, the server and the sound devices are tested in apps/live/tests.
#include <cmath>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

using Live = Workspace;

TEST_F(Live, ARecordingReplaysBitForBit) {
  for (const std::string settings : {"", " --model homomorphic --window 4096"}) {
    run("gaussline live --no-browser --duration 0.5 --block 100 --record in.wav -o out.wav" + settings);
    run("gaussline separate in.wav -o replay.wav" + settings + "; cmp out.wav replay.wav");
    const Signals outputs = signals_of("out.wav");
    EXPECT_THAT(outputs, testing::AllOf(testing::SizeIs(4), testing::Each(testing::SizeIs(24'000))));
    EXPECT_GT(covariance(outputs[0], outputs[0]), 0);
  }
}

TEST_F(Live, TheRadioSceneReplaysAsComplex) {
  run(R"(gaussline live --no-browser --radio --duration 0.1 --record in.wav -o out.wav
         gaussline separate in.wav --complex -o replay.wav
         cmp out.wav replay.wav)");
  expect_refusal("gaussline live --radio --input in.wav", 2, "--complex");
  expect_refusal("gaussline live --complex --input in.wav --channels 0-2", 2, "pairs");
}

TEST_F(Live, AFileOrAPipeIsSeparatedWholeAsSeparateDoesIt) {
  write_signals("mix.wav", mixed(three_way_mixing, three_sources(20'001)));
  run(R"(gaussline separate mix.wav --channels 2,0 -o expected.wav
         gaussline live --no-browser --input mix.wav --channels 2,0 -o file.wav
         gaussline convert mix.wav -o mix.f32
         cat mix.f32 | gaussline live --no-browser --input - --input-channels 3 --rate 48000 --channels 2,0 -o pipe.wav
         cmp expected.wav file.wav
         cmp expected.wav pipe.wav)");
}

// The reader of the output waits, and the worker with it, until the page's own figures show an overrun.
TEST_F(Live, AStalledWorkerLeavesAMarkedGapThatStillReplays) {
  const Outcome outcome = run(R"sh(
    ask() { exec 3<>/dev/tcp/127.0.0.1/$port; printf 'GET /frame HTTP/1.1\r\nHost: localhost\r\n\r\n' >&3; cat <&3; }
    mkfifo out.f32
    gaussline live --no-browser --rate 8000 --record in.wav -o out.f32 2>log &
    live=$!
    exec 4<out.f32
    until port=$(grep -oP '127.0.0.1:\K\d+' log); do sleep 0.1; done
    until [[ $(ask) == *'"overruns":1'* ]]; do sleep 0.1; done
    frames() { ask | grep -oP '"frames":\K\d+'; }
    past_the_gap=$(($(frames) + 4 * 8000 + 100))
    cat <&4 >kept.f32 &
    until (($(frames) > past_the_gap)); do sleep 0.1; done
    kill $live
    wait
    cat log
    gaussline separate in.wav -o replay.f32
    cmp kept.f32 replay.f32)sh");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("warning: [0-9]+ frames lost, in 1 overrun"));
  const std::vector<float> recorded = signals_of("in.wav").at(0);
  EXPECT_THAT(recorded, testing::Contains(testing::IsNan()));
  EXPECT_TRUE(std::isfinite(recorded.back()));
}

TEST_F(Live, AFailedOutputDoesNotCostTheRecording) {
  const Outcome outcome = attempt("gaussline live --no-browser --record in.wav -o /dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("No space left"));
  EXPECT_FALSE(signals_of("in.wav").at(0).empty());
}

TEST_F(Live, RefusesWhatCannotWork) {
  write_signals("mix.wav", three_sources(100));
  expect_refusal("gaussline live --input absent.wav", 1, "absent.wav");
  expect_refusal("gaussline live --input mix.wav --device default", 2, "not both");
  expect_refusal("gaussline live --input mix.wav --record mix.wav", 2, "mix.wav");
  expect_refusal("gaussline live --input mix.wav --rate 1e9", 2, "rate");
  expect_refusal("gaussline live --record a.wav -o a.wav", 2, "two different outputs");
  expect_refusal("gaussline live --play 4 -o a.wav", 2, "from 0 to 3");
}

}  // namespace
}  // namespace gaussline::test
