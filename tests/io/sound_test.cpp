// WAV and the other audio formats, with libsndfile as the independent judge.
#include <sndfile.h>

#include <cmath>

#include "io/pcm/wav_header.hpp"
#include "io/replay.hpp"

namespace gaussline::io {
namespace {

class Sound : public Files {
 protected:
  std::string encoded(int format, std::size_t frames = 500) {
    Samples tone(3 * frames);
    for (std::size_t k = 0; k < tone.size(); ++k) tone[k] = static_cast<float>(0.9 * std::sin(0.001 * k * k));
    SF_INFO info{0, 16'000, 3, format, 0, 0};
    SNDFILE* file = sf_open(path("encoded").c_str(), SFM_WRITE, &info);
    sf_write_float(file, tone.data(), std::ssize(tone));
    sf_close(file);
    return get("encoded");
  }

  /// The first frames, and `info_`.
  Samples decoded(const std::string& name) {
    info_ = {};
    SNDFILE* file = sf_open(path(name).c_str(), SFM_READ, &info_);
    Samples samples(6000);
    samples.resize(sf_read_float(file, samples.data(), std::ssize(samples)));
    sf_close(file);
    return samples;
  }

  SF_INFO info_{};
  const std::string four_samples_ = integers({16384, -16384, 8192, 0}, 2);
  const Samples four_values_{0.5, -0.5, 0.25, 0};
};

TEST_F(Sound, AgreesWithLibsndfileFromFilesAndPipes) {
  for (const int format :
       {SF_FORMAT_WAV | SF_FORMAT_PCM_U8, SF_FORMAT_WAV | SF_FORMAT_PCM_16,
        SF_FORMAT_WAVEX | SF_FORMAT_PCM_24, SF_FORMAT_WAV | SF_FORMAT_PCM_24 | SF_ENDIAN_BIG,
        SF_FORMAT_RF64 | SF_FORMAT_PCM_32, SF_FORMAT_WAV | SF_FORMAT_FLOAT,
        SF_FORMAT_WAVEX | SF_FORMAT_DOUBLE, SF_FORMAT_WAV | SF_FORMAT_ULAW, SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
        SF_FORMAT_AU | SF_FORMAT_FLOAT, SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
        SF_FORMAT_OGG | SF_FORMAT_VORBIS}) {
    SCOPED_TRACE(format);
    const std::string bytes = encoded(format);
    for (const Recording& got : {read("in", bytes), replay_piped(bytes)}) {
      EXPECT_EQ(got.samples, decoded("encoded"));
      EXPECT_EQ(got.channels.size(), 3);
      EXPECT_EQ(got.rate_hz, 16'000);
      EXPECT_EQ(got.warnings, "");
    }
  }
}

TEST_F(Sound, ReportsTruncation) {
  for (const int format :
       {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_WAV | SF_FORMAT_ULAW, SF_FORMAT_AIFF | SF_FORMAT_PCM_16,
        SF_FORMAT_AU | SF_FORMAT_PCM_16, SF_FORMAT_W64 | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
        SF_FORMAT_OGG | SF_FORMAT_VORBIS}) {
    const std::string bytes = encoded(format, 30'000);
    const Recording got = read("in", bytes.substr(0, bytes.size() * 3 / 4));
    EXPECT_GT(got.samples.size(), 30'000) << format;
    EXPECT_THAT(got.warnings, HasSubstr("truncated")) << format;
  }
}

TEST_F(Sound, ReadsToTheEndPastAPlaceholderLength) {
  for (const std::int64_t claim : {0LL, 0x7FFFF000LL, 0xFFFFFFFFLL}) {
    const std::string bytes = handmade::wav_header(claim) + four_samples_;
    const Recording got = replay_piped(bytes);
    EXPECT_EQ(got.samples, four_values_);
    EXPECT_EQ(got.warnings, "");
    std::filesystem::resize_file(put("long.wav", bytes), 44 + 5'000'000'000);
    EXPECT_EQ(open_reader(path("long.wav"))->description().frames, 1'250'000'000);
  }
}

TEST_F(Sound, TellsTrailingChunksFromUndeclaredSamples) {
  const std::string declared = handmade::wav_header(8) + four_samples_;
  EXPECT_EQ(replay_piped(declared + "LIST" + integers({4}, 4) + "INFO").samples, four_values_);
  const std::string empty = handmade::wav_header(0).replace(4, 4, integers({48}, 4));
  EXPECT_THAT(replay_piped(empty + "LIST" + integers({4}, 4) + "INFO").samples, IsEmpty());
  const Recording longer = read("in.wav", declared + four_samples_);
  EXPECT_EQ(longer.samples.size(), 8);
  EXPECT_THAT(longer.warnings, HasSubstr("more samples"));
}

TEST_F(Sound, RefusesWhatIsNotSound) {
  EXPECT_THAT(fault("in.wav", "1,2\n3,4\n5,6\n7,8\n"), HasSubstr("cannot be read as a recording"));
  EXPECT_THAT(fault("in.wav", handmade::wav_header(8).substr(0, 30)), HasSubstr("truncated"));
  EXPECT_THAT(fault("in.wav", "RIFF....WAVEJUNK" + integers({0xFFFFFFF0}, 4)), HasSubstr("16 MiB"));
  EXPECT_THAT(refusal<DataError>([&] { replay(path("absent.wav")); }), HasSubstr("absent.wav: No such file"));
}

TEST_F(Sound, WritesFloatsUnscaledAndUnclipped) {
  const Samples samples{1e9, -3, 1e-30, kNan};
  EXPECT_THAT(write("out.wav", two_channels(100.3), samples), HasSubstr("says 100 Hz"));
  EXPECT_THAT(decoded("out.wav"), are(samples));
  EXPECT_EQ(info_.format, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  EXPECT_EQ(info_.samplerate, 100);
  EXPECT_EQ(info_.frames, 2);
}

TEST_F(Sound, BecomesRf64PastFourGigabytes) {
  for (const std::uint64_t frames : {536'870'900U, 536'870'901U, 3'000'000'000U}) {
    const std::string header = float_wav_header(2, 48'000, frames);
    std::filesystem::resize_file(put("long.wav", header), header.size() + 8 * frames);
    decoded("long.wav");
    EXPECT_EQ(info_.format & SF_FORMAT_TYPEMASK, frames == 536'870'900 ? SF_FORMAT_WAV : SF_FORMAT_RF64);
    EXPECT_EQ(info_.frames, frames);
    EXPECT_EQ(open_reader(path("long.wav"))->description().frames, frames);
  }
}

TEST_F(Sound, EachBlockCrossesAPipeAtOnce) {
  Pipe pipe;
  const auto writer = open_writer(pipe.inlet(), two_channels());
  writer->write(interleaved(four_values_, 2));
  Samples block(100);
  ASSERT_EQ(open_reader(pipe.outlet())->read(interleaved(block, 2)), 2);
  block.resize(4);
  EXPECT_EQ(block, four_values_);
}

}  // namespace
}  // namespace gaussline::io
