#include <random>

#include "io/replay.hpp"

namespace gaussline::io {
namespace {

using CsvOutput = Files;

TEST_F(CsvOutput, CopiesAllThatWasNotChanged) {
  const auto reader = open_reader(put("in.csv",
                                      "id;time;x;note;ticks\n"
                                      "16777217;0,00;1,5;\"a;\"\"b\"\"\";9007199254740993123\n"
                                      "16777218;0,25;2,5;ok;0,100000000000000001\n"));
  const auto writer = open_writer(path("out.csv"), reader->description());
  Samples samples(6);
  const OutputView block = interleaved(samples, 3);
  ASSERT_EQ(reader->read(block), 2);
  block(0, 1) = 0.1F;
  block(1, 1) = kNan;
  writer->write(block, reader->extras());
  writer->commit();
  EXPECT_EQ(get("out.csv"),
            "id,time,x,note,ticks\n"
            "16777217,0.00,0.1,\"a;\"\"b\"\"\",9007199254740993123\n"
            "16777218,0.25,NaN,ok,0.100000000000000001\n");
}

TEST_F(CsvOutput, KeepsAUnitsRow) {
  const std::string text = "time,x\nms,uV\n0,7\n4,5\n";
  replay(put("in.csv", text), {}, path("out.csv"));
  EXPECT_EQ(get("out.csv"), text);
}

TEST_F(CsvOutput, TextNeverBecomesAFormula) {
  replay(put("in.csv", "=cmd(),@who,-1\n-5,+A1,2\n-7,=1+1,1\n"), {}, path("out.csv"));
  EXPECT_EQ(get("out.csv"), "'=cmd(),'@who,-1\n-5,'+A1,2\n-7,'=1+1,1\n");
}

TEST_F(CsvOutput, ReadsBackBitForBitWithItsRateAndNames) {
  std::mt19937 random(1);
  Samples samples(6000);
  for (float& sample : samples) {
    sample = std::ldexp(std::normal_distribution<float>()(random), static_cast<int>(random() % 200) - 100);
  }
  for (const char* name : {"out.csv", "out.tsv"}) {
    write(name, {.channels = {{"=a"}, {"b, \"c\""}}, .rate_hz = 44'100}, samples);
    const Recording got = replay(path(name));
    EXPECT_EQ(got.samples, samples);
    EXPECT_EQ(got.rate_hz, 44'100);
    EXPECT_THAT(got.names(), ElementsAre("=a", "b, \"c\""));
  }
}

TEST_F(CsvOutput, AResampledTableGetsNewTimes) {
  const Recording source = read("in.csv", "time,x,note\n0,7,a\n0.5,5,b\n");
  write("out.csv", source.resampled(4), {7, 6, 5});
  EXPECT_EQ(get("out.csv"), "time (s),x\n0,7\n0.25,6\n0.5,5\n");
}

TEST_F(CsvOutput, ResultsFollowTheSourcesTimesAndText) {
  const auto reader = open_reader(put("in.csv", "x,date,note\n7,2024-01-01,a\n5,2024-01-02,b\n"));
  Samples block(2);
  ASSERT_EQ(reader->read(interleaved(block, 1)), 2);
  TableWriter results(path("out.csv"), {"p", "predicted"}, reader->description());
  results.write_row(std::vector<TableWriter::Cell>{1e-300, "=cat"}, reader->extras(), 0);
  results.write_row(std::vector<TableWriter::Cell>{0.1F, "dog"}, reader->extras(), 1);
  results.commit();
  EXPECT_EQ(get("out.csv"), "date,note,p,predicted\n2024-01-01,a,1e-300,'=cat\n2024-01-02,b,0.1,dog\n");
}

TEST_F(CsvOutput, AMatrixHasNumbersOnly) {
  TableWriter matrix(path("out.csv"), {});
  matrix.write_row(std::vector<TableWriter::Cell>{1.0, -0.5});
  matrix.commit();
  EXPECT_EQ(get("out.csv"), "1,-0.5\n");
}

}  // namespace
}  // namespace gaussline::io
