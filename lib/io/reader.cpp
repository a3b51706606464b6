#include "gaussline/io/reader.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "io/channel_names.hpp"
#include "io/edf/header.hpp"
#include "io/formats.hpp"
#include "io/interleaving.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

bool is_table_format(std::string_view name) { return is_one_of(name, {"csv", "tsv", "txt", "table"}); }

bool is_sound_format(std::string_view name) {
  return is_one_of(name, {"wav", "rf64", "w64", "flac", "ogg", "oga", "opus", "mp3", "aif", "aiff", "aifc",
                          "au", "snd", "caf", "sph", "voc"});
}

/// Text has no control characters but white space and the escapes that colour a log.
bool looks_like_text(std::string_view bytes) {
  return std::ranges::none_of(bytes,
                              [](char c) { return c >= 0 && c < ' ' && !contains("\t\n\r\f\x1b", c); });
}

std::unique_ptr<Reader> read_by_content(InputFile file, const std::string& format,
                                        const std::string& text_column) {
  const std::string_view start = file.peek(8).substr(0, 256);
  if (start.empty()) file.fail("is empty");
  if (is_table_format(format)) return read_table(std::move(file), text_column);
  if (is_one_of(format, {"edf", "bdf"}) || starts_like_edf(start)) return read_edf(std::move(file));
  if (is_one_of(start.substr(0, 4), {"RIFF", "RIFX", "RF64", "BW64"})) return read_wav(std::move(file));
  if (!is_sound_format(format) && looks_like_text(start)) return read_table(std::move(file), text_column);
  return read_sound(std::move(file));
}

std::unique_ptr<Reader> read_format(const std::string& path, const ReadOptions& options) {
  const std::string format = format_name(path, options.format);
  if (const RawFormat* raw = find_raw_format(format)) {
    return read_raw(InputFile(path), *raw, options.input_channels);
  }
  if (is_one_of(format, {"sigmf", "sigmf-meta", "sigmf-data"})) return read_sigmf(path);
  if (!options.format.empty() && !is_table_format(format) && !is_sound_format(format) &&
      !is_one_of(format, {"edf", "bdf"})) {
    throw UsageError("unknown input format " + excerpt(format) +
                     "; use wav, flac, ogg, csv, edf, bdf, sigmf, f32, cf32, cs16 or cu8");
  }
  return read_by_content(InputFile(path), format, options.text_column);
}

}  // namespace

std::string format_name(const std::string& path, const std::string& format) {
  const std::string name = format.empty() ? std::filesystem::path(path).extension().string() : format;
  return lowercase(name.starts_with('.') ? name.substr(1) : name);
}

void Reader::start_read(std::size_t frames, std::size_t channels) {
  if (channels != description_.channels.size() || frames == 0) {
    throw UsageError("a read needs room for at least one frame of every channel");
  }
  extras_.cells.clear();
  extras_.text.clear();
  extras_.annotations.clear();
}

template <class Sample>
std::size_t Reader::read_by_copy(FrameView<Sample> out) {
  scratch_.resize(out.frames() * out.channels());
  const std::size_t frames = read_interleaved(scratch_.data(), out.frames());
  copy_frames(interleaved(scratch_.data(), frames, out.channels()), out);
  return frames;
}

std::size_t Reader::read(OutputView out) {
  start_read(out.frames(), out.channels());
  return is_interleaved(out) ? read_interleaved(out.channel(0), out.frames()) : read_by_copy(out);
}

std::size_t Reader::read(DoubleOutputView out) {
  start_read(out.frames(), out.channels());
  return read_doubles(out);
}

std::size_t Reader::read_doubles(DoubleOutputView out) { return read_by_copy(out); }

std::unique_ptr<Reader> open_reader(const std::string& path, const ReadOptions& options) {
  if (options.rate_hz && !is_usable_rate(*options.rate_hz)) {
    throw UsageError(fmt::format("--rate must be between {:g} and {:g} Hz", kMinRateHz, kMaxRateHz));
  }
  if (options.input_channels > kMaxChannels) {
    throw UsageError(fmt::format("--input-channels can be at most {}", kMaxChannels));
  }
  std::unique_ptr<Reader> reader = read_format(path, options);
  Description& description = reader->description_;
  if (options.input_channels != 0 && options.input_channels != description.channels.size()) {
    throw UsageError(fmt::format("--input-channels is {}, but {} has {}", options.input_channels,
                                 printable(path), description.channels.size()));
  }
  if (options.rate_hz) description.rate_hz = options.rate_hz;
  if (description.rate_hz) description.why_no_rate.clear();
  tidy_names(description);
  return reader;
}

}  // namespace gaussline::io
