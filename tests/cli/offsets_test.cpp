// A column that floats cannot hold keeps its digits, even after rows of zeros.
#include <cmath>
#include <iomanip>
#include <set>
#include <sstream>

#include "cli/workspace.hpp"

namespace gaussline::test {
namespace {

constexpr double kLatitude = 51.5074;
constexpr double kJitter = 1e-6;

/// The parameter is the filters. `far.csv` has the latitude, and `near.csv` only its jitter, at unit size.
class Latitude : public Workspace, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    const Signals s = three_sources(48'000);
    for (const bool far : {false, true}) {
      std::ostringstream text;
      text << "lat,other,side\n" << std::setprecision(15);
      for (std::size_t t = 0; t < s[0].size(); ++t) {
        const double jitter = far ? kLatitude + kJitter * s[0][t] : s[0][t];
        text << (t < 600 ? 0 : jitter) << ',' << kJitter * s[1][t] << (s[0][t] > 0 ? ",north\n" : ",south\n");
      }
      write_text(far ? "far.csv" : "near.csv", text.str());
    }
  }

  /// The numbers in some columns of a command's output, from a file and the same from a pipe.
  Signals output(const std::string& command, const std::string& input, const std::string& columns = "2-") {
    const std::string line = "gaussline " + command + " --rate 250 " + GetParam() + " -o - ";
    run(line + input + " > all.csv; cat " + input + " | " + line + "- | cmp - all.csv; cut -d, -f" + columns +
        " all.csv > out.csv");
    return signals_of("out.csv");
  }
};

INSTANTIATE_TEST_SUITE_P(Filters, Latitude,
                         testing::Values("", "--highpass 1", "--notch 50", "--resample 200",
                                         "--lowpass 90 --resample 200"));

TEST_P(Latitude, IsResolvedByEveryStage) {
  const std::vector<float> jitter = output("convert", "near.csv")[0];
  for (const std::string command : {"gaussianize", "whiten --window 2048", "separate"}) {
    const Signals y = output(command, "far.csv");
    for (const std::vector<float>& each : y)
      EXPECT_GT(std::set(each.end() - 1000, each.end()).size(), 900U) << command;
    // A high-pass answers the leap with a swing of 50 million jitters, after which the latitude counts as
    // silent.
    if (command == "separate" && GetParam() == "--highpass 1") continue;
    EXPECT_GT(best_db(jitter, y), 10) << command;
  }
}

TEST_P(Latitude, IsScored) {
  const std::string columns = GetParam().find("resample") == std::string::npos ? "3" : "2";
  for (const std::string command : {"score --window 2048 --channels lat", "score --train all --channels lat"})
    EXPECT_GT(best_db(output(command, "near.csv", columns)[0], output(command, "far.csv", columns)), 3)
        << command;
}

TEST_P(Latitude, KeepsItsDigitsThroughConvert) {
  run("for x in near far; do gaussline convert $x.csv --rate 250 -o - " + GetParam() +
      " | tail -n 1000 | cut -d, -f2 > $x; done");
  const auto near = matrix_of("near");
  const auto far = matrix_of("far");
  const double level = GetParam() == "--highpass 1" ? 0 : kLatitude;
  for (std::size_t t = 0; t < near.size(); ++t) ASSERT_NEAR((far[t][0] - level) / kJitter, near[t][0], 1e-3);
}

class PlainLatitude : public Latitude {};
INSTANTIATE_TEST_SUITE_P(Filters, PlainLatitude, testing::Values("", "--notch 50"));

TEST_P(PlainLatitude, TellsClassesApart) {
  run("gaussline classify far.csv --label side --rate 250 --save model " + GetParam());
  const std::string report =
      run("cat far.csv | gaussline classify - --label side --load model -o out.csv").out;
  EXPECT_GT(std::stod(report.substr(report.find("Accuracy ") + 9)), 85) << report;
}

TEST_P(PlainLatitude, KeepsItsDigitsWhenCleaned) {
  run("for x in 'convert' 'separate --remove none' 'separate --remove 0' 'separate --remove 1'; do gaussline "
      "$x far.csv --rate 250 -o - " +
      GetParam() + " | tail -n 1000 | cut -d, -f2 > \"${x##* }\"; done");
  const auto worst = [&, input = matrix_of("convert")](const std::string& name) {
    const auto cleaned = matrix_of(name);
    double most = 0;
    for (std::size_t t = 0; t < input.size(); ++t)
      most = std::max(most, std::abs(cleaned[t][0] - input[t][0]));
    return most / kJitter;
  };
  EXPECT_LT(worst("none"), 1e-6);
  EXPECT_LT(std::min(worst("0"), worst("1")), 0.3);
  EXPECT_NEAR(std::max(worst("0"), worst("1")), 5, 3);
}

}  // namespace
}  // namespace gaussline::test
