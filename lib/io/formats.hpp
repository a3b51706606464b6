// Each format's way in and out.
#pragma once

#include <memory>
#include <string>

#include "gaussline/io/reader.hpp"
#include "gaussline/io/writer.hpp"
#include "io/input_file.hpp"
#include "io/pcm/encoding.hpp"

namespace gaussline::io {

/// `format` if there is one, else the extension of `path`; in lower case and without the dot.
std::string format_name(const std::string& path, const std::string& format);

std::unique_ptr<Reader> read_table(InputFile file, const std::string& text_column);
std::unique_ptr<Reader> read_edf(InputFile file);
std::unique_ptr<Reader> read_raw(InputFile file, const RawFormat& format, std::size_t channels);
/// `path` is either file of the pair.
std::unique_ptr<Reader> read_sigmf(const std::string& path);
/// Streams uncompressed WAV itself, and leaves the rest to `read_sound`.
std::unique_ptr<Reader> read_wav(InputFile file);
/// Whatever libsndfile reads.
std::unique_ptr<Reader> read_sound(InputFile file);

std::unique_ptr<Writer> write_table(const std::string& path, const Description& description, char delimiter);
std::unique_ptr<Writer> write_edf(const std::string& path, const Description& description, bool bdf);
std::unique_ptr<Writer> write_raw(const std::string& path, const Description& description,
                                  const RawFormat& format);
std::unique_ptr<Writer> write_wav(const std::string& path, const Description& description);

}  // namespace gaussline::io
