#include <cmath>
#include <iomanip>
#include <random>

#include "io/replay.hpp"

namespace gaussline::io {
namespace {

class Table : public Files {
 protected:
  Recording table(std::string_view text) { return read("in.csv", text); }
  std::string table_fault(std::string_view text) { return fault("in.csv", text); }

  /// `count` lines, from `line(0)` on.
  template <class Line>
  static std::string rows(int count, const Line& line) {
    std::string text;
    for (int k = 0; k < count; ++k) text += line(k) + '\n';
    return text;
  }
};

TEST_F(Table, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "time,x,y\n0,1.5,-2\n0.01,1234.25,3\n0.02,4,5\n",
           "time,x,y\r\n0,1.5,-2\r\n0.01,1234.25,3\r\n0.02,4,5",
           "time,x,y\r0,1.5,-2\r0.01,1234.25,3\r0.02,4,5\r",
           "\uFEFFtime\tx\ty\n0\t1.5\t-2\n0.01\t1234.25\t3\n0.02\t4\t5\n",
           "time|x|y\n0|1.5|-2\n0.01|1234.25|3\n0.02|4|5\n",
           "  time (s)   x  y\n  0.00   1.5\t-2 \n  0.01  1234.25 3\n  0.02 4 5\n",
           "time , x , y\n0 , +1.5 , -2\n1e-2 , 1.23425E3 , 3\n.02 , 4. , 5\n",
           "sep=;\ntime;x;y\n0;1,5;-2\n0,01;1234,25;3\n0,02;4;5\n",
           "time;x;y\n0;1,5;\u22122\n0,01;1.234,25;3\n0,02;4;5\n",
           "time;x;y\n0;1,5;-2\n0,01;1\u00A0234,25;3\n0,02;4;5\n",
           "time,x,y\n0,1.5,-2\n0.01,\"1,234.25\",3\n0.02,4,5\n",
           "time,x,y\n0,\"1,5\",-2\n\"0,01\",\"1234,25\",3\n\"0,02\",4,5\n",
           "\"time\",\"x\",\"y\"\n\"0\",\"1.5\",\"-2\"\n\"0.01\",\"1234.25\",\"3\"\n\"0.02\",\"4\",\"5\"\n",
           "Run 4,,\nGain,20,\n,,\ntime,x,y\n\n0,1.5,-2\n  \n0.01,1234.25,3\n# paused\n0.02,4,5\n,,\n,,\n",
           "'time','x','y'\n'ms','uV','uV'\n0,1.5,-2\n10,1234.25,3\n20,4,5\n",
           ",Values,\ntime,x,y\ns,-,-\n0,1.5,-2\n0.01,1234.25,3\n0.02,4,5\n",
           "time,x,y,\n0,1.5,-2,\n0.01,1234.25,3,\n0.02,4,5,\n",
           "# made: today\n# t x y\n0 1.5 -2\n0.01 1234.25 3\n0.02 4 5\n",
           ("y2,time_ms,x,note,y\nA,0,1.5,\"two\nlines, \"\"quoted\"\"\",-2\n#B,10,1234.25,5\" "
            "disk,3\nC,20,4,,5\n"),
           "\"time\",\"x\",\"y\"\n\"1\",0,1.5,-2\n\"2\",0.01,1234.25,3\n\"3\",0.02,4,5\n",
           ",time,x,y\n0,0,1.5,-2\n1,0.01,1234.25,3\n2,0.02,4,5\n",
           ("at,x,y\n2024-02-29T23:59:59.99Z,1.5,-2\n2024-03-01T01:00:00+01:00,1234.25,3\n2024-03-01 "
            "00:00:00.01,4,5\n"),
           ("at;x;y\n29.02.2024 23:59:59,99;1,5;-2\n01.03.2024 00:00:00,00;1234,25;3\n01.03.2024 "
            "00:00:00,01;4;5\n"),
           "timestamp,x,y\n1700000000000,1.5,-2\n1700000000010,1234.25,3\n1700000000020,4,5\n",
           "% Sample Rate = 0.1 kHz\nx,y\n1.5,-2\n1234.25,3\n4,5\n",
       }) {
    SCOPED_TRACE(text);
    const Recording got = table(text);
    EXPECT_THAT(got.samples, are({1.5, -2, 1234.25, 3, 4, 5}));
    EXPECT_THAT(got.names(), ElementsAre("x", "y"));
    EXPECT_EQ(got.rate_hz, 100);
    EXPECT_EQ(got.warnings, "");
  }
}

TEST_F(Table, TellsNamesFromData) {
  EXPECT_THAT(table("1.5 2\n0.5 4\n").names(), ElementsAre("ch0", "ch1"));
  EXPECT_THAT(table("0,1\n5,2\n").samples, are({0, 1, 5, 2}));
  EXPECT_THAT(table("0,1\n0.5,2.5\n").samples, are({0.5, 2.5}));
  EXPECT_THAT(table("time,400,410\n0,7,8\n1,9,6\n").names(), ElementsAre("400", "410"));
  EXPECT_THAT(table("Kraft\n1\n2,5\n7\n").samples, are({1, 2.5, 7}));
  EXPECT_THAT(table("note,v\nhas 3 parts 4 5,1\nhas 2 parts 1 1,2\n").samples, are({1, 2}));
  EXPECT_THAT(table("Index,CH1,Start,Step,\n,Volt,-6e-3,1e-5,\n0,7,\n1,5,\n2,6,\n").names(),
              ElementsAre("CH1"));
  EXPECT_THAT(table("#,run,x\n#1,a,7\nB,b,5\n").samples, are({7, 5}));
  EXPECT_THAT(table("Kraft\n1,5\n2,25\n").samples, are({1.5, 2.25}));
  EXPECT_THAT(table("v,v,\x1b[2Jv\xFF\n3,2,1\n").names(), ElementsAre("v", "v-2", "[2Jv\uFFFD"));
}

TEST_F(Table, ReadsNotesBesideAnOscilloscopesSamples) {
  const Recording got = table("Points,40,,0.0,7,\nSource,CH1,,0.5,7,\n" +
                              rows(38, [](int k) { return ",,," + std::to_string(1 + 0.5 * k) + ",7,"; }));
  EXPECT_THAT(got.samples, are(Samples(40, 7)));
  EXPECT_EQ(got.rate_hz, 2);
}

TEST_F(Table, RoundsEveryLengthOfNumberAsStrtofAndStrtodDo) {
  std::mt19937 random(1);
  const auto digits = [&] {
    std::string text(random() % 10, '0');
    for (char& digit : text) digit = static_cast<char>('0' + random() % 10);
    return text;
  };
  const auto near_tie = [](int k) {
    const float below = 0.001F * static_cast<float>(k);
    std::ostringstream text;
    text << std::fixed << std::setprecision(12 + k % 16) << (double{below} + std::nextafter(below, 1e9F)) / 2;
    return text.str();
  };
  Samples expected;
  std::vector<double> exact;
  const std::string text = rows(50'000, [&](int k) {
    std::string number = (k % 2 == 0 ? "-" : "") + digits() + (k % 5 == 0 ? "" : ".") + digits() + "5";
    if (k % 3 == 0 && k % 5 != 0) number += digits() + digits();
    if (k % 11 == 0) number = near_tie(k);
    if (k % 7 == 0) number += "e-3";
    expected.push_back(std::strtof(number.c_str(), nullptr));
    exact.push_back(std::strtod(number.c_str(), nullptr));
    return number;
  });
  EXPECT_EQ(table(text).samples, expected);
  const auto reader = open_reader(put("exact.csv", text));
  std::vector<double> got;
  for (double sample = 0; reader->read(interleaved(&sample, 1, 1)) > 0;) got.push_back(sample);
  EXPECT_EQ(got, exact);
}

TEST_F(Table, MissingSamplesKeepTheirPlaces) {
  EXPECT_THAT(table("a,b\nNaN,NA\n1,\n-,2\n,\n#N/A,#DIV/0!\n3,4\n,\n").samples,
              are({kNan, kNan, 1, kNan, kNan, 2, kNan, kNan, kNan, kNan, 3, 4}));
  EXPECT_THAT(table("a\n1\n\"\"\n2\n").samples, are({1, kNan, 2}));
  EXPECT_THAT(table("NaN NaN\n1 2\n").samples, are({kNan, kNan, 1, 2}));
}

TEST_F(Table, NamesTheLineOfAMalformedRow) {
  EXPECT_THAT(table_fault("a,b\nabout 1,2\n3,4\n5,6\n"), HasSubstr("line 2: \"about 1\" in column \"a\""));
  EXPECT_THAT(table_fault("a,b (V)\n1,2 V\n7,4 V\n"), HasSubstr("line 2: \"2 V\""));
  EXPECT_THAT(table_fault("1,x,2\n3,4,9\n0,6,1\n"), HasSubstr("line 1: \"x\""));
  EXPECT_THAT(table_fault("a,b\r\n1,2\r\n\r\n3\r\n5,6\r\n"), HasSubstr("line 4: it has 1 cells"));
  EXPECT_THAT(table_fault("a,b\n1,2\n3,4,5\n5,6\n"), HasSubstr("line 3: it has 3 cells"));
  EXPECT_THAT(table_fault("a,n\n1,\"x\ny\"\n2,z\n1e39,z\n"), HasSubstr("line 5: \"1e39\""));
  EXPECT_THAT(table_fault("a,n\n1,\"x\n2,z\n"), HasSubstr("line 2: a quote is never closed"));
  EXPECT_THAT(table_fault("date,a\n2024-01-01,1\n2024-01-02,2\nTotal,3\n"), HasSubstr("line 4: \"Total\""));
  EXPECT_THAT(table_fault(rows(30'000, [](int) { return std::string("1,2"); }) + "1,2x\n"),
              HasSubstr("line 30001"));
}

TEST_F(Table, RefusesWhatReadsTwoWays) {
  EXPECT_THAT(table_fault("a\tb\n1,234\t5\n"), HasSubstr("thousands separator"));
  EXPECT_THAT(table_fault("a;b\n987;5\n1.234;6\n"), HasSubstr("thousands separator"));
  EXPECT_THAT(table_fault("a,b\n1,5,2,5\n3,5,4,5\n"), HasSubstr("the header on line 1 has 2"));
}

TEST_F(Table, RefusesWhatIsNoTableOrTooLarge) {
  EXPECT_THAT(table_fault(""), HasSubstr("is empty"));
  EXPECT_THAT(table_fault("EXG 0, EXG 1\n"), HasSubstr("no rows of numbers"));
  EXPECT_THAT(table_fault("a,b\n"), HasSubstr("no rows of numbers"));
  EXPECT_THAT(table_fault(std::string("\xFF\xFE"
                                      "1\0\n\0",
                                      6)),
              HasSubstr("UTF-8"));
  EXPECT_THAT(table_fault(std::string(2'000'000, '1')), HasSubstr("limit of 1 MiB"));
  std::string wide = "1";
  for (int k = 1; k < 1024; ++k) wide += ",1";
  EXPECT_EQ(table(wide).samples.size(), 1024);
  EXPECT_THAT(table_fault(wide + ",1"), HasSubstr("limit is 1024"));
}

TEST_F(Table, ReportsWhatItLeavesOut) {
  const Recording cut = table("a,b\n1,2\n7,4\n5");
  EXPECT_THAT(cut.samples, are({1, 2, 7, 4}));
  EXPECT_THAT(cut.warnings, HasSubstr("truncated"));
  const Recording restarted = table("a,b\n1,2\n7,4\na,b\n5,6\n");
  EXPECT_THAT(restarted.samples, are({1, 2, 7, 4, 5, 6}));
  EXPECT_THAT(restarted.warnings, HasSubstr("line 4 repeats the header"));
  EXPECT_THAT(table("a,b\n1,2 V\n7,4 V\n").warnings, HasSubstr("\"b\" is text"));
}

TEST_F(Table, CountersAndMarkersAreAuxiliary) {
  const Recording got = table("Sample Index,EEG,UV index,Marker,Marker1 X,rise time\n" + rows(300, [](int k) {
                                return std::to_string(k % 256) + ",0.5,3,0,7," + std::to_string(k % 3);
                              }));
  EXPECT_THAT(got.names(Role::kAuxiliary), ElementsAre("Sample Index", "Marker"));
  EXPECT_THAT(got.names(), ElementsAre("EEG", "UV index", "Marker1 X", "rise time"));
}

TEST_F(Table, FindsTheRateThroughRoundingAndGaps) {
  const auto stamped = [&](auto milliseconds) {
    return table("time (ms),x\n" + rows(2000, [&](int k) { return std::to_string(milliseconds(k)) + ",1"; }));
  };
  EXPECT_EQ(stamped([](int k) { return k * 1000 / 256; }).rate_hz, 256);
  EXPECT_EQ(stamped([](int k) { return k / 4 * 16; }).rate_hz, 250);
  const Recording paused = stamped([](int k) { return 10 * k + (k > 500 ? 60'000 : 0); });
  EXPECT_EQ(paused.rate_hz, 100);
  EXPECT_THAT(paused.warnings, HasSubstr("has gaps"));
  EXPECT_THAT(stamped([](int k) { return k * k; }).why_no_rate, HasSubstr("no steady step"));
}

TEST_F(Table, AsksForARateThatItCannotKnow) {
  const std::string text = "time,x\n0,5\n10,3\n20,4\n";
  EXPECT_THAT(refusal<UsageError>([&] { return table(text).require_rate(); }),
              HasSubstr("no clear unit; give it with --rate"));
  EXPECT_EQ(table("time,x\n45352.25,5\n45352.5,3\n45352.75,4\n").rate_hz, std::nullopt);
  EXPECT_EQ(read("in.csv", text, {.rate_hz = 100}).require_rate(), 100);
}

TEST_F(Table, GivesLabelsAsText) {
  const auto reader = open_reader(put("in.csv", "x,class\n1,\"cat, tabby\"\n2,dog\n"));
  Samples block(4);
  ASSERT_EQ(reader->read(interleaved(block, 1)), 2);
  const std::size_t column = reader->description().find_column("class").value();
  EXPECT_EQ(reader->extras().cell(0, column), "cat, tabby");
  EXPECT_EQ(reader->extras().cell(1, column), "dog");
}

TEST_F(Table, HandsOverAPipesRowsWithoutWaitingForMore) {
  Pipe pipe;
  pipe.send("a,b\n" + rows(1100, [](int) { return std::string("1,2"); }));
  const auto reader = open_reader(pipe.outlet());
  Samples block(8192);
  EXPECT_EQ(reader->read(interleaved(block, 2)), 1100);
  pipe.send("3,4\r");
  EXPECT_EQ(reader->read(planar(block, 2)), 1);
  EXPECT_EQ(block[4096], 4);
}

}  // namespace
}  // namespace gaussline::io
