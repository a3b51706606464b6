#include "io/pcm/wav_header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/limits.hpp"

namespace gaussline::io {
namespace {

constexpr std::uint64_t kUnknownSize = 0xFFFF'FFFF;
constexpr std::uint64_t kIntegerTag = 1;
constexpr std::uint64_t kFloatTag = 3;
constexpr std::uint64_t kExtensibleTag = 0xFFFE;
constexpr std::size_t kChunkHeadBytes = 8;

/// What programs write when they cannot know: 0, all ones (ffmpeg), or about 2 GiB (sox, arecord).
bool is_placeholder(std::uint64_t size) {
  return size == 0 || size == kUnknownSize || (size >= 0x7FFF'0000 && size <= 0x8000'0000);
}

std::optional<WavHeader> parse_format_chunk(std::string_view chunk, bool big_endian) {
  const auto field = [&](std::size_t at, std::size_t count) {
    return at + count <= chunk.size() ? load_unsigned(&chunk[at], count, big_endian) : 0;
  };
  const std::uint64_t tag = field(0, 2) == kExtensibleTag ? field(24, 4) : field(0, 2);
  WavHeader header;
  header.channels = field(2, 2);
  header.rate_hz = field(4, 4);
  const std::size_t bytes = (field(14, 2) + 7) / 8;
  const bool readable =
      tag == kFloatTag ? bytes == 4 || bytes == 8 : tag == kIntegerTag && bytes >= 1 && bytes <= 8;
  if (!readable || header.rate_hz == 0 || field(12, 2) != bytes * header.channels) return std::nullopt;
  header.encoding = {Encoding::Kind::kFloat, bytes, big_endian};
  if (tag == kIntegerTag)
    header.encoding.kind = bytes == 1 ? Encoding::Kind::kUnsigned : Encoding::Kind::kSigned;
  return header;
}

}  // namespace

std::optional<WavHeader> peek_wav_header(InputFile& file) {
  const auto bytes_at = [&](std::size_t at, std::size_t count) {
    if (at + count > kMaxWavHeaderBytes) {
      file.fail(fmt::format("has no samples in its first {} MiB", kMaxWavHeaderBytes / kMebibyte));
    }
    const std::string_view bytes = file.peek(at + count);
    if (bytes.size() < at + count) file.fail("is truncated before its first sample");
    return bytes.substr(at, count);
  };
  if (bytes_at(8, 4) != "WAVE") return std::nullopt;
  const bool big_endian = bytes_at(0, 4) == "RIFX";
  const std::uint64_t riff_size = load_unsigned(bytes_at(4, 4).data(), 4, big_endian);

  std::optional<WavHeader> header;
  std::uint64_t long_size = 0;
  for (std::size_t at = 12;;) {
    const std::string id(bytes_at(at, 4));
    const std::uint64_t size = load_unsigned(bytes_at(at + 4, 4).data(), 4, big_endian);
    at += kChunkHeadBytes;
    if (id == "data") {
      if (!header) return std::nullopt;
      header->size = at;
      // A size that leaves room for later chunks was measured, however much it looks like a placeholder.
      const bool chunks_follow = riff_size != kUnknownSize && riff_size >= at + size;
      if (chunks_follow || !is_placeholder(size)) header->data_bytes = size;
      if (size == kUnknownSize && static_cast<std::int64_t>(long_size) > 0) header->data_bytes = long_size;
      return header;
    }
    if (id == "fmt ") header = parse_format_chunk(bytes_at(at, size), big_endian);
    if (id == "ds64") long_size = load_unsigned(bytes_at(at + 8, 8).data(), 8);
    at += size + size % 2;
  }
}

std::string float_wav_header(std::size_t channels, std::uint32_t rate_hz,
                             std::optional<std::uint64_t> frames) {
  constexpr std::uint64_t kHeaderBytes = 96;
  const std::uint64_t frame_bytes = channels * sizeof(float);
  const std::uint64_t data_bytes = frames.value_or(0) * frame_bytes;
  const std::uint64_t riff_bytes = kHeaderBytes - kChunkHeadBytes + data_bytes;
  const bool rf64 = riff_bytes >= kUnknownSize;

  std::string header;
  const auto put = [&](std::uint64_t value, std::size_t bytes) {
    append_little_endian(header, value, bytes);
  };
  const auto put_size = [&](std::uint64_t size) { put(frames && !rf64 ? size : kUnknownSize, 4); };
  header += rf64 ? "RF64" : "RIFF";
  put_size(riff_bytes);
  header += rf64 ? "WAVEds64" : "WAVEJUNK";
  put(28, 4);
  for (const std::uint64_t size : {riff_bytes, data_bytes, frames.value_or(0)}) put(rf64 ? size : 0, 8);
  put(0, 4);
  // Two spare bytes leave the samples aligned, for programs that map the file.
  header += "fmt ";
  put(20, 4);
  put(kFloatTag, 2);
  put(channels, 2);
  put(rate_hz, 4);
  put(std::min(rate_hz * frame_bytes, kUnknownSize), 4);
  put(frame_bytes, 2);
  put(32, 2);
  put(0, 4);
  header += "fact";
  put(4, 4);
  put_size(frames.value_or(0));
  header += "data";
  put_size(data_bytes);
  return header;
}

}  // namespace gaussline::io
