#include <cmath>
#include <numbers>

#include "io/replay.hpp"

namespace gaussline::io {
namespace {

using handmade::annotation_record;
using handmade::annotation_signal;
using handmade::Signal;
using testing::FieldsAre;
using Header = handmade::Edf;
using Edf = Files;

std::string annotated_edf() {
  return Header{.signals = {Signal{}, annotation_signal()}, .records = "2", .variant = "EDF+C"}.header() +
         integers({10, 20}, 2) + annotation_record("+0.25||$+0.75~1.5|Blink|\u00C4rger|$") +
         integers({30, 40}, 2) + annotation_record("+1.25||$-0.25|Before|$");
}

std::string biosemi_bdf() {
  const std::vector<std::string> ranges{"-262144", "262143", "-8388608", "8388607"};
  return Header{.signals = {{"A1", 3, "uV", ranges}, {"Status", 3, "Boolean", ranges}},
                .magic = "\377BIOSEMI"}
             .header() +
         integers({-8388608, 8388607, 1234567, -6815743, 8388607, 255}, 3);
}

TEST_F(Edf, GivesPhysicalUnits) {
  const Header header{.signals = {{"Fp1", 2, "\xB5V"}, {"Fp1", 2, "K", {"300", "200", "0", "100"}}},
                      .seconds = "0.5"};
  const std::string bytes = header.header() + integers({-1000, 15, 0, 75}, 2);
  for (const Recording& got : {read("in.edf", bytes), replay_piped(bytes)}) {
    EXPECT_THAT(got.samples, are({-100, 300, 1.5, 225}));
    EXPECT_THAT(got.names(), ElementsAre("Fp1", "Fp1-2"));
    EXPECT_EQ(got.channels[0].unit, "\u00B5V");
    EXPECT_EQ(got.rate_hz, 4);
  }
}

TEST_F(Edf, TimesAnnotationsFromTheFirstFrameAndCopiesThem) {
  const Recording source = replay(put("in.edf", annotated_edf()), {}, path("out.edf"));
  for (const Recording& got : {source, replay(path("out.edf"))}) {
    EXPECT_THAT(got.samples, are({1, 2, 3, 4}));
    EXPECT_THAT(got.annotations, ElementsAre(FieldsAre(0.5, 1.5, "Blink"), FieldsAre(0.5, 1.5, "\u00C4rger"),
                                             FieldsAre(-0.5, std::nullopt, "Before")));
  }
  EXPECT_EQ(get("out.edf").substr(0, 256), annotated_edf().substr(0, 256));
  EXPECT_THAT(get("out.edf"), HasSubstr(annotation_record("+1.25||$").substr(0, 8)));
}

TEST_F(Edf, CopiesBdfCodesAndStatusWordsExactly) {
  const Recording got = replay(put("in.bdf", biosemi_bdf()), {}, path("out.bdf"));
  EXPECT_THAT(got.names(Role::kAuxiliary), ElementsAre("Status"));
  EXPECT_EQ(got.samples[1], -6815743);
  EXPECT_EQ(get("out.bdf").substr(4 * 256, 18), biosemi_bdf().substr(3 * 256));
  EXPECT_THAT(refusal<DataError>([&] { replay(path("in.bdf"), {}, path("out.edf")); }),
              HasSubstr("write BDF"));
}

TEST_F(Edf, BringsSlowChannelsToTheHighestRateInStep) {
  const auto wave = [](double seconds) { return 500 + 400 * std::sin(2 * std::numbers::pi * 1.3 * seconds); };
  std::string bytes =
      Header{.signals = {{"Fast", 50}, {"Slow", 16}, {"Marker", 1}}, .records = "20"}.header();
  for (int record = 0; record < 20; ++record) {
    for (const int rate : {50, 16}) {
      for (int k = 0; k < rate; ++k) bytes += integers({std::lround(wave(record + 1.0 * k / rate))}, 2);
    }
    bytes += integers({10 * record}, 2);
  }
  const Recording got = read("in.edf", bytes);
  ASSERT_EQ(got.samples.size(), 3 * 1000);
  for (int frame = 150; frame < 850; ++frame) {
    ASSERT_NEAR(got.samples[3 * frame + 1], wave(frame / 50.0) / 10, 0.1) << frame;
    ASSERT_EQ(got.samples[3 * frame + 2], frame / 50);
  }
}

TEST_F(Edf, FillsGapsSoThatSamplesKeepTheirTimes) {
  const auto second_record_at = [](const std::string& onset) {
    return Header{.signals = {Signal{}, annotation_signal()}, .records = "2", .variant = "EDF+D"}.header() +
           integers({10, 20}, 2) + annotation_record("+0||$") + integers({30, 40}, 2) +
           annotation_record(onset + "||$");
  };
  const Recording got = read("in.edf", second_record_at("+2.5"));
  EXPECT_THAT(got.samples, are({1, 2, kNan, kNan, kNan, 3, 4}));
  EXPECT_THAT(got.annotations, ElementsAre(FieldsAre(1, 1.5, "Recording gap")));
  EXPECT_THAT(fault("in.edf", second_record_at("+99999999")), HasSubstr("too long to fill"));
}

TEST_F(Edf, ReadsTheRecordsThatAreThere) {
  const std::string records = integers({10, 20, 30, 40}, 2);
  const auto claiming = [&](const char* count) {
    return read("in.edf", Header{.records = count}.header() + records);
  };
  for (const char* count : {"-1", "1", "99999999"}) EXPECT_THAT(claiming(count).samples, are({1, 2, 3, 4}));
  EXPECT_EQ(claiming("-1").warnings, "");
  EXPECT_THAT(claiming("5").warnings, HasSubstr("truncated; read 2 of 5 records"));
}

TEST_F(Edf, RefusesABadHeader) {
  EXPECT_THAT(fault("in.edf", "time,x\n0,1\n"), HasSubstr("does not start as"));
  EXPECT_THAT(fault("in.edf", Header{}.header().substr(0, 300)), HasSubstr("truncated in its header"));
  EXPECT_THAT(fault("in.edf", Header{.seconds = "soon"}.header()), HasSubstr("duration of a record"));
  EXPECT_THAT(fault("in.edf", Header{.signals = {annotation_signal()}}.header()),
              HasSubstr("only annotations"));
  EXPECT_THAT(fault("in.edf", Header{.signals = {{"Huge", 99'999'999}}}.header()),
              HasSubstr("limit is 64 MiB"));
  EXPECT_THAT(fault("in.edf", Header{.signals = std::vector<Signal>(1025)}.header()),
              HasSubstr("limit is 1024"));
}

TEST_F(Edf, ChoosesARangeThatNeverClipsInAnyUnits) {
  for (const auto& [offset, size] : {std::pair{0.0, 1e-13}, {62'000.0, 50.0}, {0.0, 3e20}}) {
    Samples samples(2 * 331);
    for (std::size_t k = 0; k < samples.size(); ++k)
      samples[k] = static_cast<float>(offset + size * std::sin(k));
    EXPECT_EQ(write("out.edf", two_channels(250), samples), "{}");
    const Recording got = replay(path("out.edf"));
    EXPECT_THAT(got.samples, are(samples, static_cast<float>(size / 25'000)));
    EXPECT_EQ(got.rate_hz, 250);
  }
}

TEST_F(Edf, WidensARangeThatCleanedSamplesHaveOutgrown) {
  write("out.edf", read("in.edf", annotated_edf()), {150.5, -0.25});
  EXPECT_THAT(replay(path("out.edf")).samples, are({150.5, -0.25}, 0.002));
}

TEST_F(Edf, SaysWhenASpikeLeavesNoCodesForTheSignal) {
  EXPECT_THAT(write("out.edf", two_channels(), {1, 1e9, 2, 1, 3, 2, 4, 1, 5, 2, 6, 1, 7, 2}),
              HasSubstr("1 channels, \\\"b\\\" first"));
}

TEST_F(Edf, SaysWhatItCannotHold) {
  // No record of three frames at 256 Hz has a duration of eight characters.
  const std::string warnings = write("out.edf", two_channels(256), {1, 5, kNan, 6, 3, 7});
  EXPECT_THAT(warnings, HasSubstr("1 repeat the one before"));
  EXPECT_THAT(warnings, HasSubstr("last frame is repeated"));
  Recording got = replay(path("out.edf"));
  EXPECT_EQ(got.rate_hz, 256);
  EXPECT_THAT(got.annotations, ElementsAre(FieldsAre(3.0 / 256, testing::_, "Padding")));
  got.samples.resize(8);
  EXPECT_THAT(got.samples, are({1, 5, 1, 6, 3, 7, 3, 7}));
}

}  // namespace
}  // namespace gaussline::io
