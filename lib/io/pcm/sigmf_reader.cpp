// SigMF: JSON in NAME.sigmf-meta describes the samples in NAME.sigmf-data.
#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/pcm/pcm_reader.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

using Json = nlohmann::json;

/// A capture whose samples follow other bytes, in what the specification calls a non-conforming dataset.
struct CaptureHeader {
  std::uint64_t first_frame;
  std::uint64_t bytes;
};

struct SigmfMeta {
  std::string path;
  std::string data_path;
  Encoding encoding;
  bool complex = false;
  std::uint64_t channels = 1;
  std::optional<double> rate_hz;
  std::vector<CaptureHeader> headers;
  std::uint64_t trailing_bytes = 0;
  std::vector<Annotation> annotations;
};

class MetaParser {
 public:
  explicit MetaParser(const std::string& path) : file_(path) {}

  SigmfMeta parse() {
    const std::string_view text = file_.peek(kMaxSigmfMetaBytes + 1);
    if (text.size() > kMaxSigmfMetaBytes) {
      file_.fail(fmt::format("is larger than the limit of {} MiB", kMaxSigmfMetaBytes / kMebibyte));
    }
    try {
      const Json root = Json::parse(text);
      read_global(root.at("global"));
      if (root.contains("captures")) read_captures(root.at("captures"));
      if (root.contains("annotations") && meta_.rate_hz) read_annotations(root.at("annotations"));
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();
      file_.fail("is not valid SigMF: " + printable(what.substr(what.find(' ') + 1, 200)));
    }
    return std::move(meta_);
  }

 private:
  /// Small enough that a count of frames times their size cannot overflow.
  [[nodiscard]] std::uint64_t count(const Json& object, const char* key, std::uint64_t if_absent) const {
    const double value = object.value(key, static_cast<double>(if_absent));
    if (value < 0 || value > 0x1p50 || value != std::floor(value)) {
      file_.fail(fmt::format("{} is {}, which is not a count", key, value));
    }
    return static_cast<std::uint64_t>(value);
  }

  void read_datatype(const std::string& datatype) {
    const std::string_view name = datatype;
    const std::string_view order = name.substr(std::min(name.find('_'), name.size()));
    const std::string_view type = name.substr(name.empty() ? 0 : 1, name.size() - order.size() - 1);
    const bool known = is_one_of(type, {"i8", "u8"}) ||
                       (is_one_of(type, {"f32", "f64", "i16", "i32", "u16", "u32"}) && !order.empty());
    if (!known || !contains("rc", name[0]) || !is_one_of(order, {"", "_le", "_be"})) {
      file_.fail("core:datatype is " + excerpt(name) + ", and not a type such as cf32_le, ri16_be or cu8");
    }
    meta_.complex = name[0] == 'c';
    meta_.encoding.bytes = static_cast<std::size_t>(*to_double(type.substr(1))) / 8;
    meta_.encoding.big_endian = order == "_be";
    if (type[0] != 'f')
      meta_.encoding.kind = type[0] == 'i' ? Encoding::Kind::kSigned : Encoding::Kind::kUnsigned;
  }

  void read_global(const Json& global) {
    read_datatype(global.at("core:datatype").get<std::string>());
    if (global.value("core:metadata_only", false)) file_.fail("is metadata only, with no samples");
    meta_.channels = count(global, "core:num_channels", 1) * (meta_.complex ? 2 : 1);
    meta_.trailing_bytes = count(global, "core:trailing_bytes", 0);
    if (global.contains("core:sample_rate")) {
      meta_.rate_hz = global.at("core:sample_rate").get<double>();
      if (!is_usable_rate(*meta_.rate_hz)) file_.fail(fmt::format("core:sample_rate is {}", *meta_.rate_hz));
    }
    first_index_ = count(global, "core:offset", 0);

    meta_.path = file_.path();
    std::filesystem::path data_path = meta_.path;
    const std::string dataset = global.value("core:dataset", "");
    if (dataset.find_first_of("/\\") != std::string::npos) {
      file_.fail("core:dataset is " + excerpt(dataset) + ", but must name a file in the same directory");
    }
    meta_.data_path =
        dataset.empty() ? data_path.replace_extension("sigmf-data") : data_path.replace_filename(dataset);
  }

  /// Sample indices count from core:offset, though some programs count from the start of the file.
  [[nodiscard]] std::uint64_t first_frame(const Json& segment) const {
    const std::uint64_t index = count(segment, "core:sample_start", 0);
    return index >= first_index_ ? index - first_index_ : index;
  }

  void read_captures(const Json& captures) {
    for (const Json& capture : captures) {
      const CaptureHeader header{first_frame(capture), count(capture, "core:header_bytes", 0)};
      if (header.bytes == 0) continue;
      if (!meta_.headers.empty() && header.first_frame <= meta_.headers.back().first_frame) {
        file_.fail("its captures are not in the order of core:sample_start");
      }
      meta_.headers.push_back(header);
    }
  }

  void read_annotations(const Json& annotations) {
    for (const Json& entry : annotations) {
      Annotation annotation{.onset_s = static_cast<double>(first_frame(entry)) / *meta_.rate_hz,
                            .text = entry.value("core:label", entry.value("core:comment", "annotation"))};
      if (const std::uint64_t frames = count(entry, "core:sample_count", 0); frames > 0) {
        annotation.duration_s = static_cast<double>(frames) / *meta_.rate_hz;
      }
      meta_.annotations.push_back(std::move(annotation));
    }
  }

  InputFile file_;
  SigmfMeta meta_;
  std::uint64_t first_index_ = 0;
};

class SigmfReader final : public PcmReader {
 public:
  explicit SigmfReader(SigmfMeta meta)
      : PcmReader(InputFile(meta.data_path), meta.encoding, meta.channels), meta_(std::move(meta)) {
    description_.format = "sigmf";
    description_.rate_hz = meta_.rate_hz;
    description_.why_no_rate = "the metadata has no core:sample_rate";
    description_.files.push_back(meta_.path);
    if (meta_.complex) pair_channels();
    if (std::optional<std::uint64_t> bytes = file_.remaining()) {
      *bytes -= std::min(*bytes, meta_.trailing_bytes);
      for (const CaptureHeader& header : meta_.headers) *bytes -= std::min(*bytes, header.bytes);
      description_.frames = *bytes / frame_bytes();
    }
  }

 private:
  std::uint64_t next_run() override {
    if (!meta_.annotations.empty()) extras_.annotations = std::exchange(meta_.annotations, {});
    for (; next_header_ < meta_.headers.size(); ++next_header_) {
      const CaptureHeader& header = meta_.headers[next_header_];
      if (header.first_frame > frame_) {
        return (header.first_frame - std::exchange(frame_, header.first_frame)) * frame_bytes();
      }
      file_.skip(header.bytes);
    }
    const std::optional<std::uint64_t> bytes = file_.remaining();
    if (!bytes || meta_.trailing_bytes == 0) return kToTheEnd;
    return *bytes - std::min(*bytes, meta_.trailing_bytes);
  }

  SigmfMeta meta_;
  std::size_t next_header_ = 0;
  std::uint64_t frame_ = 0;
};

}  // namespace

std::unique_ptr<Reader> read_sigmf(const std::string& path) {
  if (path == "-") throw UsageError("SigMF is a pair of files, which standard input cannot bring");
  std::filesystem::path meta_path = path;
  const std::string extension = format_name(path, "");
  if (extension == "sigmf") {
    InputFile(path).fail("is a SigMF archive; unpack it with tar, and name the .sigmf-meta file");
  }
  if (extension != "sigmf-meta") meta_path.replace_extension("sigmf-meta");
  return std::make_unique<SigmfReader>(MetaParser(meta_path).parse());
}

}  // namespace gaussline::io
