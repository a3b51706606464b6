#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "cli/workspace.hpp"
#include "price/test_signals.hpp"

namespace gaussline::test {
namespace {

class PriceCommand : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_signals("in.wav", {gaussian_ar1(0.8, 50'000, 1)});
  }

  nlohmann::json report(const std::string& arguments) {
    return nlohmann::json::parse(run("gaussline price --json " + arguments).out);
  }
};

TEST_F(PriceCommand, GivesTheArcsineLawAndItsInverse) {
  for (const std::string method : {"auto", "theorem"}) {
    const nlohmann::json json = report("in.wav --device sign --lags 3 --method " + method);
    ASSERT_EQ(json["autocorrelation"].size(), 4U);
    EXPECT_NEAR(json["rho"][1], 0.8, 0.01);
    EXPECT_NEAR(json["autocorrelation"][1], 2 / std::numbers::pi * std::asin(0.8), 0.015);
    EXPECT_NEAR(json["sensitivity"][1], 2 / std::numbers::pi / 0.6, 0.03);
    EXPECT_NEAR(json["gaussian"]["sdr_db"], 10 * std::log10(2 / (std::numbers::pi - 2)), 0.01);
  }
  Signals bits = signals_of("in.wav");
  for (float& sample : bits[0]) sample = std::copysign(1.0F, sample);
  write_signals("bits.wav", bits);
  EXPECT_NEAR(report("bits.wav --device sign --invert gaussian")["input_correlation"][2], 0.64, 0.02);
}

TEST_F(PriceCommand, TheBackOffThatItAdvisesIsRight) {
  const nlohmann::json json = report("in.wav --device clip:1 --lags 4 --sweep -12:0:3 --target-sdr 30");
  EXPECT_EQ(json["sweep"].size(), 5U);
  EXPECT_EQ(json["sweep"][4]["sdr_db"], json["sdr_db"]);
  const std::string arguments =
      "--device clip:1 --lags 4 --verify --drive " + json["target"]["drive_db"].dump();
  const nlohmann::json checked = report("in.wav " + arguments);
  EXPECT_NEAR(checked["measured"]["sdr_db"], 30, 0.05);
  EXPECT_EQ(report("- --block 7 " + arguments + " < <(cat in.wav)"), checked);
  EXPECT_THAT(run("gaussline price in.wav --device clip:1 --target-sdr 30").out,
              testing::HasSubstr("back off " + json["target"]["drive_db"].dump().substr(1, 2)));
}

TEST_F(PriceCommand, TakesATableFromAFileAndDrawsIt) {
  write_text("a<b>&.csv", "in,out\n-1,-1\n1,1\n");
  const nlohmann::json json = report("in.wav --device 'table:@a<b>&.csv' --lags 8 --plot out.svg");
  EXPECT_NEAR(json["sdr_db"], report("in.wav --device clip:1 --lags 8")["sdr_db"], 1e-6);
  for (const char* words : {"a&#60;b&#62;&#38;.csv", "Predicted", "If Gaussian", "Measured"})
    EXPECT_THAT(text_of("out.svg"), testing::HasSubstr(words));
}

TEST_F(PriceCommand, WindowsChannelsAndSavedStatistics) {
  Signals two{gaussian_ar1(0, 4000, 2), std::vector<float>(4000)};
  for (std::size_t t = 2; t < 4000; ++t) two[1][t] = two[0][t - 2] + (t < 3000 ? 0.0F : 10.0F);
  write_signals("two.wav", two);
  const nlohmann::json json = report("two.wav --device poly:0,1 --lags 3 --window 1000 --cross");
  EXPECT_NEAR(json["channels"][1]["mean"], 10, 0.1);
  EXPECT_GT(json["pairs"][0]["rho"][3 + 2], 0.99);
  run("gaussline price in.wav --device sign --lags 4 --save state");
  EXPECT_EQ(report("in.wav --device 'fir:1,1|tanh' --load state")["frames"], 100'000);
}

TEST_F(PriceCommand, ReportsAdjacentChannelPower) {
  const std::vector<float> samples = qam(2, 8000, 3);
  Signals parts(2);
  for (std::size_t k = 0; k < samples.size(); ++k) parts[k % 2].push_back(samples[k]);
  write_signals("iq.wav", parts, 8000);
  const nlohmann::json json = report("iq.wav --complex --device saleh --drive -9 --lags 64 --verify");
  EXPECT_NEAR(json["bandwidth"], 1150, 100);
  EXPECT_NEAR(json["acpr_upper_db"], json["measured"]["acpr_upper_db"], 0.5);
}

TEST_F(PriceCommand, RefusesWhatItCannotDo) {
  expect_refusal("gaussline price in.wav --device 'abs|clip:x'", 2, "part 2 of the device, 'clip:x'");
  expect_refusal("gaussline price in.wav --device saleh", 2, "--complex");
  expect_refusal("gaussline price in.wav --device sign --sweep 0:1e9", 2, "at most 1000 levels");
  expect_refusal("gaussline price in.wav --device sign --lags 2000", 2, "1024");
  expect_refusal("gaussline price in.wav --device sign --plot in.wav", 2, "in.wav");
  expect_refusal("gaussline price in.wav --device poly:0,1e300 --plot out.svg", 1, "overflows");
}

}  // namespace
}  // namespace gaussline::test
