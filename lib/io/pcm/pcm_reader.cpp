#include "io/pcm/pcm_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "io/formats.hpp"
#include "io/limits.hpp"

namespace gaussline::io {
namespace {

class RawReader final : public PcmReader {
 public:
  RawReader(InputFile file, const RawFormat& format, std::size_t channels)
      : PcmReader(std::move(file), format.encoding, channels) {
    description_.format = format.name;
    description_.why_no_rate = "a raw file does not hold one";
    if (format.complex) pair_channels();
    if (file_.peek(1).empty()) file_.fail("is empty");
    if (const auto bytes = file_.remaining()) description_.frames = *bytes / frame_bytes();
  }

 private:
  std::uint64_t next_run() override { return kToTheEnd; }
};

}  // namespace

PcmReader::PcmReader(InputFile file, const Encoding& encoding, std::uint64_t channels)
    : file_(std::move(file)), encoding_(encoding) {
  if (channels < 1 || channels > kMaxChannels) {
    file_.fail(fmt::format("has {} channels, and 1 to {} can be read", channels, kMaxChannels));
  }
  description_.channels.resize(channels);
  description_.files = {file_.path()};
}

void PcmReader::pair_channels() {
  std::vector<Channel>& channels = description_.channels;
  description_.complex = true;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    channels[index].name = index % 2 == 0 ? "I" : "Q";
    channels[index].nameless = true;
    if (channels.size() > 2) channels[index].name += std::to_string(index / 2);
  }
}

std::size_t PcmReader::read_interleaved(float* samples, std::size_t frames) {
  while (!ended_ && run_bytes_ < frame_bytes()) {
    file_.skip(run_bytes_);
    run_bytes_ = next_run();
    ended_ = run_bytes_ == 0;
  }
  if (ended_) return 0;

  const std::size_t wanted = std::min<std::uint64_t>(frames, run_bytes_ / frame_bytes()) * frame_bytes();
  const bool as_is = encoding_ == kNativeFloat;
  if (!as_is && bytes_.size() < wanted) bytes_.resize(wanted);
  char* target = as_is ? reinterpret_cast<char*>(samples) : bytes_.data();
  const std::size_t got = file_.read({target, wanted}, frame_bytes());
  if (!as_is) decode(encoding_, target, {samples, got * description_.channels.size()});
  frames_read_ += got;
  if (run_bytes_ != kToTheEnd) run_bytes_ -= got * frame_bytes();

  ended_ = got == 0;
  if (ended_ && run_bytes_ != kToTheEnd) {
    warnings_.push_back(file_.message(fmt::format("is truncated; read {} of {} frames", frames_read_,
                                                  frames_read_ + run_bytes_ / frame_bytes())));
  } else if (ended_ && !file_.peek(1).empty()) {
    warnings_.push_back(file_.message(
        fmt::format("is truncated in the middle of a frame; read {} whole frames", frames_read_)));
  }
  return got;
}

std::unique_ptr<Reader> read_raw(InputFile file, const RawFormat& format, std::size_t channels) {
  if (format.complex && channels % 2 != 0) {
    throw UsageError(fmt::format("--input-channels counts I and Q apart, so for {} it is even", format.name));
  }
  return std::make_unique<RawReader>(std::move(file), format,
                                     std::max<std::size_t>(channels, format.complex ? 2 : 1));
}

}  // namespace gaussline::io
