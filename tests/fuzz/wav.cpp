#include "fuzz/harness.hpp"
#include "io/handmade.hpp"
#include "io/pcm/wav_header.hpp"

#include "gaussline/io/errors.hpp"

namespace gaussline::fuzz {

std::vector<std::string> seeds() {
  using namespace handmade;
  const std::string samples = integers({1, -2, 3, -4}, 2);
  return {wav_header(8) + samples + "LIST" + integers({0}, 4), wav_header(0) + samples,
          io::float_wav_header(2, 48'000, std::uint64_t{1} << 30) + floats({1, 2})};
}

void exercise(std::string_view bytes) try {
  // What this parser turns down goes to libsndfile, which has fuzzers of its own.
  io::InputFile file(put_file("sound.wav", bytes));
  if (bytes.starts_with("RIFF") || bytes.starts_with("RIFX") || bytes.starts_with("RF64")) {
    if (io::peek_wav_header(file)) replay(file.path());
  }
} catch (const io::DataError&) {
}

}  // namespace gaussline::fuzz
