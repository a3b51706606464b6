#include "gaussline/io/writer.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "gaussline/io/errors.hpp"
#include "io/formats.hpp"
#include "io/interleaving.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace gaussline::io {

void Writer::require_channels(std::size_t channels) const {
  if (channels != channels_) throw UsageError("a block has other channels than the output");
}

template <class Sample>
void Writer::write_by_copy(FrameView<const Sample> in, const Extras& extras) {
  scratch_.resize(in.frames() * channels_);
  if (in.frames() > 0) copy_frames(in, interleaved(scratch_, channels_));
  write_interleaved(scratch_.data(), in.frames(), extras);
}

void Writer::write(InputView in, const Extras& extras) {
  require_channels(in.channels());
  if (in.frames() > 0 && is_interleaved(in)) return write_interleaved(in.channel(0), in.frames(), extras);
  write_by_copy(in, extras);
}

void Writer::write(DoubleInputView in, const Extras& extras) {
  require_channels(in.channels());
  write_doubles(in, extras);
}

void Writer::write_doubles(DoubleInputView in, const Extras& extras) { write_by_copy(in, extras); }

std::unique_ptr<Writer> open_writer(const std::string& path, const Description& description,
                                    const std::string& format) {
  if (description.channels.empty() || description.channels.size() > kMaxChannels) {
    throw UsageError(fmt::format("an output has 1 to {} channels", kMaxChannels));
  }
  if (description.rate_hz && !is_usable_rate(*description.rate_hz)) {
    throw UsageError(fmt::format("an output's rate is between {:g} and {:g} Hz", kMinRateHz, kMaxRateHz));
  }
  std::string name = format_name(path, format);
  std::error_code absent;
  if (name.empty() && (path == "-" || std::filesystem::is_other(path, absent))) {
    name = description.format == "csv" ? "csv" : "wav";
  }
  if (name == "wav") return write_wav(path, description);
  if (is_one_of(name, {"csv", "txt", "tsv"}))
    return write_table(path, description, name == "tsv" ? '\t' : ',');
  if (is_one_of(name, {"edf", "bdf"})) return write_edf(path, description, name == "bdf");
  if (const RawFormat* raw = find_raw_format(name)) return write_raw(path, description, *raw);
  throw UsageError((name.empty() ? printable(path) + " has no extension" : "cannot write " + excerpt(name)) +
                   "; the output formats are wav, csv, tsv, edf, bdf, f32, cf32, cs16 and cu8");
}

}  // namespace gaussline::io
