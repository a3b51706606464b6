// Raw files, and SigMF, which is a raw file with a description.
#include <numeric>

#include "io/replay.hpp"

namespace gaussline::io {
namespace {

using Raw = Files;

TEST_F(Raw, ScalesIntegersAndPairsChannels) {
  const Recording iq = read("in.cs16", integers({-32768, 16384}, 2));
  EXPECT_THAT(iq.samples, are({-1, 0.5}));
  EXPECT_THAT(iq.names(), ElementsAre("I", "Q"));
  EXPECT_TRUE(iq.complex);
  EXPECT_THAT(read("in.CU8", integers({0, 128, 192, 255}, 1)).samples, are({-1, 0, 0.5, 127.0 / 128}));
  EXPECT_THAT(replay_piped(floats({1, 2, 3, 4}), {.format = "cf32", .input_channels = 4}).names(),
              ElementsAre("I0", "Q0", "I1", "Q1"));
}

TEST_F(Raw, ReportsAHalfFrameAtAnyBlockSize) {
  Samples samples(30'001);
  std::iota(samples.begin(), samples.end(), 0.0F);
  put("in.f32", floats(samples));
  samples.pop_back();
  for (const std::size_t block_frames : {1, 700, 20'000}) {
    const Recording got = replay(path("in.f32"), {.input_channels = 3}, {}, block_frames);
    EXPECT_EQ(got.samples, samples);
    EXPECT_THAT(got.warnings, HasSubstr("middle of a frame"));
  }
}

TEST_F(Raw, ClipsIntegersInsteadOfWrappingAndSaysSo) {
  EXPECT_THAT(write("out.cs16", two_channels(), {1.5, -3, 0.5, kNan}), HasSubstr("3 samples"));
  EXPECT_EQ(get("out.cs16"), integers({32767, -32768, 16384, 0}, 2));
  write("out.cu8", two_channels(), {-1, 0.5});
  EXPECT_EQ(get("out.cu8"), integers({0, 192}, 1));
}

TEST_F(Raw, RefusesOptionsThatMakeNoSense) {
  for (const ReadOptions& options : {ReadOptions{.format = "xyz"},
                                     {.rate_hz = 0},
                                     {.rate_hz = kNan},
                                     {.input_channels = 3},
                                     {.input_channels = 2048}}) {
    EXPECT_THROW(read("in.cf32", floats({1, 2}), options), UsageError);
  }
}

class Sigmf : public Files {
 protected:
  Recording capture(const std::string& global, std::string_view data, const std::string& rest = {}) {
    put("in.sigmf-meta", R"({"global":{)" + global + "}" + rest + "}");
    return read("in.sigmf-data", data);
  }

  std::string meta_fault(const std::string& global) {
    return refusal<DataError>([&] { capture(global, "data"); });
  }

  static std::string datatype(const std::string& name) { return R"("core:datatype":")" + name + '"'; }
};

TEST_F(Sigmf, ReadsEachKindOfDatatype) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cf32_le", floats({-1, 0.5})},
      {"rf32_be", integers({0xBF800000, 0x3F000000}, 4, true)},
      {"rf64_be", integers({-0x4010000000000000, 0x3FE0000000000000}, 8, true)},
      {"ci32_le", integers({-0x80000000LL, 0x40000000}, 4)},
      {"ri16_be", integers({-32768, 16384}, 2, true)},
      {"ru32_be", integers({0, 0xC0000000}, 4, true)},
      {"cu16_le", integers({0, 49152}, 2)},
      {"ci8", integers({-128, 64}, 1)},
  };
  for (const auto& [name, data] : cases) {
    const Recording got = capture(datatype(name), data);
    EXPECT_THAT(got.samples, are({-1, 0.5})) << name;
    EXPECT_EQ(got.channels.size(), name[0] == 'c' ? 2 : 1);
  }
}

TEST_F(Sigmf, SkipsCaptureHeadersAndKeepsAnnotations) {
  const Recording got =
      capture(datatype("ri8") + R"(,"core:num_channels":2,"core:sample_rate":4,"core:trailing_bytes":3)",
              "HH@@@@hhh  TTT",
              R"(,"captures":[{"core:sample_start":0,"core:header_bytes":2},)"
              R"({"core:sample_start":2,"core:header_bytes":3}],)"
              R"("annotations":[{"core:sample_start":1,"core:sample_count":2,"core:label":"burst"}])");
  EXPECT_THAT(got.samples, are({0.5, 0.5, 0.5, 0.5, 0.25, 0.25}));
  EXPECT_EQ(got.frames, 3);
  EXPECT_EQ(got.rate_hz, 4);
  EXPECT_THAT(got.annotations, ElementsAre(testing::FieldsAre(0.25, 0.5, "burst")));
  EXPECT_THAT(got.files, testing::SizeIs(2));
}

TEST_F(Sigmf, NamesTheFieldAtFault) {
  EXPECT_THAT(meta_fault(""), HasSubstr("core:datatype"));
  EXPECT_THAT(meta_fault("oops"), HasSubstr("line 1"));
  EXPECT_THAT(meta_fault(datatype("ci16")), HasSubstr("core:datatype"));
  EXPECT_THAT(meta_fault(datatype("ri8") + R"(,"core:num_channels":-1)"), HasSubstr("core:num_channels"));
  EXPECT_THAT(meta_fault(datatype("ri8") + R"(,"core:num_channels":1e12)"), HasSubstr("1 to 1024"));
  EXPECT_THAT(meta_fault(datatype("ri8") + R"(,"core:dataset":"../other")"), HasSubstr("same directory"));
}

}  // namespace
}  // namespace gaussline::io
