#include <filesystem>

#include "io/replay.hpp"

namespace gaussline::io {
namespace {

using Output = Files;

TEST_F(Output, AppearsOnlyAtCommit) {
  for (const char* name : {"out.wav", "out.csv", "out.edf", "out.f32"}) {
    put(name, "earlier");
    const std::size_t files = file_count();
    const Samples samples(100'000);
    open_writer(path(name), two_channels())->write(interleaved(samples, 2));
    EXPECT_EQ(get(name), "earlier");
    write(name, two_channels(), samples);
    EXPECT_EQ(replay(path(name)).samples, samples);
    EXPECT_EQ(file_count(), files);
  }
}

TEST_F(Output, NeverReplacesTheInputUnderAnyName) {
  const Recording source = read("in.csv", "a\n1\n");
  std::filesystem::create_symlink(path("in.csv"), path("soft.csv"));
  std::filesystem::create_hard_link(path("in.csv"), path("hard.csv"));
  for (const char* name : {"in.csv", "./in.csv", "soft.csv", "hard.csv"}) {
    EXPECT_THAT(refusal<UsageError>([&] { write(name, source, {2}); }), HasSubstr("is also the input"));
  }
  EXPECT_EQ(get("in.csv"), "a\n1\n");
}

TEST_F(Output, KeepsALinkAndItsFilesPermissions) {
  namespace fs = std::filesystem;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(put("real", "old"), owner_only);
  fs::create_symlink(path("real"), path("link"));
  OutputFile file(path("link"));
  file.write("new");
  file.commit();
  EXPECT_EQ(get("real"), "new");
  EXPECT_EQ(fs::status(path("real")).permissions(), owner_only);
}

TEST_F(Output, AFullDiskIsAnError) {
  for (const char* format : {"wav", "csv", "edf", "cs16"}) {
    const auto fill = [&] {
      const auto writer = open_writer("/dev/full", two_channels(), format);
      const Samples samples(200);
      writer->write(interleaved(samples, 2));
      writer->commit();
    };
    EXPECT_THAT(refusal<DataError>(fill), HasSubstr("No space left"));
  }
}

TEST_F(Output, ExplainsARequestThatCannotBeMet) {
  EXPECT_THAT(refusal<DataError>([&] { write("absent/out.wav", two_channels(), {}); }),
              HasSubstr("No such file"));
  EXPECT_THAT(refusal<UsageError>([&] { write("out.xlsx", two_channels(), {}); }),
              HasSubstr("output formats are"));
  EXPECT_THAT(refusal<UsageError>([&] { write("out.wav", {.channels = {{"a"}}}, {}); }), HasSubstr("--rate"));
  EXPECT_EQ(file_count(), 0);
}

TEST_F(Output, TakesPlanarBlocks) {
  const auto writer = open_writer(path("out.f32"), two_channels());
  const Samples samples{1, 2, 3, 4, 5, 6};
  writer->write(planar(samples, 2));
  writer->commit();
  EXPECT_EQ(get("out.f32"), floats({1, 4, 2, 5, 3, 6}));
}

}  // namespace
}  // namespace gaussline::io
