// The chunks of a WAV file that come before its samples: RIFF, RIFX, and RF64 (EBU Tech 3306).
//
// libsndfile cannot write WAV to a pipe, stops reading one at a placeholder length, and does not report a
// short file. So uncompressed WAV is handled here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/input_file.hpp"
#include "io/pcm/encoding.hpp"

namespace gaussline::io {

struct WavHeader {
  Encoding encoding;
  std::size_t channels = 0;
  std::uint32_t rate_hz = 0;
  /// Where the samples start.
  std::size_t size = 0;
  /// Empty if the header has a placeholder.
  std::optional<std::uint64_t> data_bytes;
};

/// Looks ahead only. Empty if the samples are compressed, or the file is no WAV after all.
std::optional<WavHeader> peek_wav_header(InputFile& file);

/// For 32-bit floats. Always the same size, so that the last can replace the first. Past 4 GB it is RF64.
std::string float_wav_header(std::size_t channels, std::uint32_t rate_hz,
                             std::optional<std::uint64_t> frames);

}  // namespace gaussline::io
