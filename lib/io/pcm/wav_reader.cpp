// Uncompressed WAV, read to its true end whatever length the header claims.
#include <algorithm>
#include <utility>

#include "io/formats.hpp"
#include "io/pcm/pcm_reader.hpp"
#include "io/pcm/wav_header.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

class WavReader final : public PcmReader {
 public:
  WavReader(InputFile file, const WavHeader& header)
      : PcmReader(std::move(file), header.encoding, header.channels), declared_bytes_(header.data_bytes) {
    description_.format = "wav";
    description_.rate_hz = header.rate_hz;
    file_.skip(header.size);
    // With more bytes than declared, the length depends on what they turn out to be.
    const auto bytes = file_.remaining();
    if (bytes && (!declared_bytes_ || *bytes <= *declared_bytes_ + 1)) {
      description_.frames = std::min(*bytes, declared_bytes_.value_or(*bytes)) / frame_bytes();
    }
  }

 private:
  std::uint64_t next_run() override {
    if (!std::exchange(started_, true) && declared_bytes_ != 0U) return declared_bytes_.value_or(kToTheEnd);
    if (!samples_follow()) return 0;
    warnings_.push_back(file_.message("holds more samples than its header says; read them all"));
    return kToTheEnd;
  }

  /// After the declared samples come other chunks, a tag, or what a recorder wrote before it was stopped.
  bool samples_follow() {
    const std::size_t padding = *declared_bytes_ % 2;
    const std::string_view rest = file_.peek(padding + 8);
    if (rest.size() < padding + 8 || *declared_bytes_ % frame_bytes() != 0) return false;
    const auto starts_chunk = [&](std::size_t at) {
      const std::string_view id = rest.substr(at, 4);
      const auto is_id_character = [](char c) { return is_letter(c) || is_digit(c) || c == ' ' || c == '_'; };
      return id.starts_with("ID3") || id.starts_with("TAG") || std::ranges::all_of(id, is_id_character);
    };
    // Some programs forget the padding.
    return !starts_chunk(padding) && !starts_chunk(0);
  }

  std::optional<std::uint64_t> declared_bytes_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Reader> read_wav(InputFile file) {
  const std::optional<WavHeader> header = peek_wav_header(file);
  if (!header) return read_sound(std::move(file));
  return std::make_unique<WavReader>(std::move(file), *header);
}

}  // namespace gaussline::io
