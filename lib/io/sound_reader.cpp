// Compressed audio, and the containers other than WAV, through libsndfile.
#include <fmt/core.h>
#include <sndfile.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <sstream>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "io/formats.hpp"
#include "io/scratch_file.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

class SoundReader final : public Reader {
 public:
  explicit SoundReader(InputFile file) : file_(std::move(file)), sound_(nullptr, &sf_close) {
    SF_INFO info{};
    sound_.reset(file_.remaining() ? sf_open(file_.path().c_str(), SFM_READ, &info) : open_copy(info));
    if (!sound_) {
      file_.fail(fmt::format("cannot be read as a recording ({}); for raw samples, give --format",
                             printable(sf_strerror(nullptr))));
    }
    SF_FORMAT_INFO container{.format = info.format & SF_FORMAT_TYPEMASK, .name = "", .extension = ""};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &container, sizeof container);
    description_.format = container.extension;
    description_.channels.resize(info.channels);
    description_.rate_hz = info.samplerate;
    description_.files = {file_.path()};
    // An MP3's length is an estimate.
    if (info.frames != SF_COUNT_MAX && container.format != SF_FORMAT_MPEG) description_.frames = info.frames;
    // An Ogg file's length is on its last page.
    cut_short_ = (container.format == SF_FORMAT_OGG && !description_.frames) || log_shows_truncation();
  }

 private:
  /// The decoders seek, which a pipe cannot.
  SNDFILE* open_copy(SF_INFO& info) {
    copy_.emplace();
    for (std::string_view bytes; !(bytes = file_.peek(1)).empty(); file_.skip(bytes.size())) {
      copy_->write(std::as_bytes(std::span(bytes)));
    }
    copy_->rewind();
    return sf_open_fd(copy_->descriptor(), SFM_READ, &info, SF_FALSE);
  }

  /// libsndfile shortens a header's length to fit the file, and says so only in its log.
  [[nodiscard]] bool log_shows_truncation() const {
    std::array<char, 8192> log{};
    sf_command(sound_.get(), SFC_GET_LOG_INFO, log.data(), log.size() - 1);
    std::istringstream lines(log.data());
    for (std::string line; std::getline(lines, line);) {
      const std::size_t colon = line.find(':');
      const std::size_t correction = line.find("(should be ");
      if (line.find("end-of-stream bit") != std::string::npos ||
          line.find("to be truncated") != std::string::npos)
        return true;
      if (colon > correction || correction == std::string::npos ||
          !is_one_of(trimmed(line.substr(0, colon)), {"data", "SSND", "Data Size", "riff"})) {
        continue;
      }
      const double claimed = std::strtod(&line[colon + 1], nullptr);
      if (claimed > std::strtod(&line[correction + std::strlen("(should be ")], nullptr)) return true;
    }
    return false;
  }

  std::size_t read_interleaved(float* samples, std::size_t frames) override {
    if (ended_) return 0;
    const sf_count_t got = sf_readf_float(sound_.get(), samples, static_cast<sf_count_t>(frames));
    cut_short_ = cut_short_ || sf_error(sound_.get()) != SF_ERR_NO_ERROR;
    if (got > 0) {
      frames_read_ += got;
      return got;
    }
    ended_ = true;
    if (cut_short_ || frames_read_ < description_.frames.value_or(0)) {
      warnings_.push_back(
          file_.message(fmt::format("is truncated or damaged; read {} frames", frames_read_)));
    }
    return 0;
  }

  InputFile file_;
  std::optional<ScratchFile> copy_;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_;
  std::uint64_t frames_read_ = 0;
  bool cut_short_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Reader> read_sound(InputFile file) { return std::make_unique<SoundReader>(std::move(file)); }

}  // namespace gaussline::io
