// Raw samples, and float WAV, which is raw samples after a header.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "gaussline/io/errors.hpp"
#include "io/buffered_output.hpp"
#include "io/formats.hpp"
#include "io/pcm/wav_header.hpp"

namespace gaussline::io {
namespace {

class RawWriter : public Writer {
 public:
  RawWriter(const std::string& path, const Description& description, const Encoding& encoding)
      : Writer(description.channels.size()), output_(path, description), encoding_(encoding) {}

  void commit() override {
    output_.flush().commit();
    if (altered_ > 0) {
      warnings_.push_back(output_.message(fmt::format(
          "{} samples were missing or beyond the +-1 that integers hold; cf32 keeps every value", altered_)));
    }
  }

 protected:
  BufferedOutput output_;
  std::uint64_t frames_ = 0;

 private:
  void write_interleaved(const float* samples, std::size_t frames, const Extras& /*extras*/) override {
    const std::span block(samples, frames * channels_);
    if (encoding_ == kNativeFloat) {
      output_.append({reinterpret_cast<const char*>(samples), block.size_bytes()});
    } else {
      bytes_.clear();
      altered_ += encode_integers(encoding_, block, bytes_);
      output_.append(bytes_);
    }
    output_.end_block();
    frames_ += frames;
  }

  Encoding encoding_;
  std::string bytes_;
  std::uint64_t altered_ = 0;
};

class WavWriter final : public RawWriter {
 public:
  WavWriter(const std::string& path, const Description& description, double rate_hz)
      : RawWriter(path, description, kNativeFloat),
        rate_hz_(std::lround(std::clamp<double>(rate_hz, 1, std::numeric_limits<std::int32_t>::max()))) {
    if (std::abs(rate_hz_ - rate_hz) > 1e-9 * rate_hz) {
      warnings_.push_back(output_.message(
          fmt::format("WAV cannot hold a rate of {:.9g} Hz, so its header says {} Hz", rate_hz, rate_hz_)));
    }
    output_.append(float_wav_header(channels_, rate_hz_, std::nullopt));
  }

  void commit() override {
    OutputFile& file = output_.flush();
    if (!file.is_stream()) file.overwrite(0, float_wav_header(channels_, rate_hz_, frames_));
    RawWriter::commit();
  }

 private:
  std::uint32_t rate_hz_;
};

}  // namespace

std::unique_ptr<Writer> write_raw(const std::string& path, const Description& description,
                                  const RawFormat& format) {
  if (format.complex && description.channels.size() % 2 != 0) {
    throw UsageError(fmt::format("{} holds pairs of I and Q, but there are {} channels", format.name,
                                 description.channels.size()));
  }
  return std::make_unique<RawWriter>(path, description, format.encoding);
}

std::unique_ptr<Writer> write_wav(const std::string& path, const Description& description) {
  return std::make_unique<WavWriter>(path, description, description.require_rate());
}

}  // namespace gaussline::io
