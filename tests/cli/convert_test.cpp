#include "cli/workspace.hpp"
#include "dsp/tones.hpp"

namespace gaussline::test {
namespace {

using testing::HasSubstr;

class Convert : public Workspace {
 protected:
  void write_small_table() const {
    write_text("in.csv", "time,Fp1.,Trigger,EXG 0,EXG 1\n0,1,0,10,100\n0.5,2,7,,200\n1,3,0,30,300\n");
  }
};

TEST_F(Convert, ChoosesChannelsByNameIndexRangeAndPattern) {
  write_small_table();
  for (const auto& [options, header] : std::vector<std::pair<std::string, std::string>>{
           {"", "time,Fp1.,Trigger,EXG 0,EXG 1\n0,1,0,10,100\n"},
           {"--channels fp1,'EXG 1'", "time,Fp1.,EXG 1\n0,1,100\n"},
           {"--channels 1-2 --channels 3", "time,Trigger,EXG 0,EXG 1\n0,0,10,100\n"},
           {"--exclude 'EXG*'", "time,Fp1.,Trigger\n0,1,0\n"}}) {
    EXPECT_THAT(run("gaussline convert in.csv -o - " + options).out, testing::StartsWith(header));
  }
  run("gaussline convert in.csv -o out.wav --channels 3,Trigger,0");
  EXPECT_EQ(signals_of("out.wav"), (Signals{{100, 200, 300}, {0, 7, 0}, {1, 2, 3}}));
}

TEST_F(Convert, InfoShowsWhatWasRead) {
  write_small_table();
  EXPECT_THAT(run("gaussline info in.csv --json | tr -d ' \\n'").out,
              testing::AllOf(HasSubstr(R"("channels":4,"frames":3,"rate":2.0,)"),
                             HasSubstr(R"("names":["Fp1.","Trigger","EXG0","EXG1"])"),
                             HasSubstr(R"("max":[3.0,7.0,30.0,300.0],"missing":[0,0,1,0])")));
  EXPECT_THAT(run("gaussline info in.csv").out,
              testing::AllOf(HasSubstr("4 channels, 3 frames (1.5 s at 2 Hz)"),
                             testing::ContainsRegex("1 +Trigger +auxiliary +0 +7 +0\n")));
}

TEST_F(Convert, FiltersAndResamplesSignalsButKeepsTriggers) {
  const std::vector<float> wanted = tone(10, 1000, 8000, 500);
  const std::vector<float> hum = tone(50, 1000, 8000);
  std::string table = "time,Trigger,x\n";
  for (std::size_t frame = 0; frame < 8000; ++frame) {
    table += std::to_string(static_cast<double>(frame) / 1000) + (frame == 4002 ? ",9," : ",0,") +
             std::to_string(wanted[frame] + hum[frame]) + "\n";
  }
  write_text("in.csv", table);
  run("gaussline convert in.csv -o out.wav --highpass 1 --notch 50,400 --resample 200");
  const Signals output = signals_of("out.wav");
  std::vector<float> trigger(1600);
  trigger[800] = 9;
  ASSERT_EQ(output.at(0), trigger);
  const auto settled = std::span(output.at(1)).subspan(1000, 400);
  EXPECT_NEAR(amplitude_at(settled, 10, 200), 1, 1e-3);
  EXPECT_NEAR(amplitude_at(settled, 50, 200), 0, 1e-3);
  EXPECT_NEAR(amplitude_at(settled, 0, 200), 0, 1e-3);
}

TEST_F(Convert, SitsInAPipe) {
  const Signals input = three_sources(5000);
  write_signals("in.wav", input);
  run("cat in.wav | gaussline convert - -o - --output-format f32 |"
      " gaussline convert - --format f32 --input-channels 3 --rate 8000 -o - | gaussline convert - -o "
      "out.wav");
  EXPECT_EQ(signals_of("out.wav"), input);
}

TEST_F(Convert, TakesATruncatedFileAsFarAsItGoesAndSaysSo) {
  write_signals("in.wav", three_sources(5000));
  EXPECT_THAT(run("truncate -s -12000 in.wav; gaussline convert in.wav -o out.wav -q").err,
              HasSubstr("warning"));
  EXPECT_EQ(signals_of("out.wav"), three_sources(4000));
}

}  // namespace
}  // namespace gaussline::test
