// EDF+ and BDF+. The header needs each channel's range, so the samples wait in a scratch file until `commit`.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "gaussline/io/errors.hpp"
#include "io/buffered_output.hpp"
#include "io/edf/annotations.hpp"
#include "io/edf/header.hpp"
#include "io/edf/scaling.hpp"
#include "io/formats.hpp"
#include "io/scratch_file.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

struct RecordShape {
  std::size_t frames = 0;
  double seconds = 0;
};

/// A record's duration has eight characters, and a file has whole records. In order of importance: the rate
/// is exact, the last record needs no padding, and a record lasts about a second.
RecordShape choose_record_shape(double rate_hz, std::uint64_t total_frames, std::size_t channels) {
  constexpr std::size_t kMostSamples = std::size_t{1} << 21;
  constexpr std::uint64_t kMostRecords = 99'999'999;
  RecordShape best;
  double best_cost = std::numeric_limits<double>::infinity();
  for (std::size_t frames = total_frames / kMostRecords + 1; frames * channels <= kMostSamples; ++frames) {
    const double seconds = static_cast<double>(frames) / rate_hz;
    if (seconds >= 1e8 || std::log(seconds) > best_cost || (seconds > 60 && best.frames > 0)) break;
    double ticks_per_second = 1e6;
    while (ticks_per_second > 1 && seconds * ticks_per_second >= 1e7) ticks_per_second /= 10;
    const double spelled = std::rint(seconds * ticks_per_second) / ticks_per_second;
    const double cost = 1e12 * std::abs(spelled / seconds - 1) + (total_frames % frames == 0 ? 0 : 100) +
                        std::abs(std::log(seconds));
    if (spelled > 0 && cost < best_cost) {
      best = {frames, spelled};
      best_cost = cost;
    }
  }
  return best;
}

/// A channel as it is turned into codes.
struct CodeTrack {
  /// It stands in for missing samples, and fills the last record.
  float latest = 0;
  std::int64_t code = 0;
  /// Changes of the sample, and those too small to change its code.
  std::uint64_t changes = 0;
  std::uint64_t lost_changes = 0;
};

class EdfWriter final : public Writer {
 public:
  EdfWriter(const std::string& path, const Description& description, bool bdf)
      : Writer(description.channels.size()),
        rate_hz_(description.require_rate()),
        source_(description.channels),
        output_(path, description),
        header_{.bdf = bdf, .provenance = description.provenance.value_or(Provenance{})},
        ranges_(channels_),
        tracks_(channels_) {}

  void commit() override {
    shape_ = choose_record_shape(rate_hz_, frames_, channels_);
    if (shape_.frames == 0)
      throw DataError(output_.message(fmt::format("EDF cannot hold a rate of {:g} Hz", rate_hz_)));
    header_.record_s = shape_.seconds;
    header_.records = (frames_ + shape_.frames - 1) / shape_.frames;
    describe_channels();
    report_changes();
    describe_annotations();
    output_.append(format_edf_header(header_));
    write_records();
    report_coarse_channels();
    output_.flush().commit();
  }

 private:
  void write_interleaved(const float* samples, std::size_t frames, const Extras& extras) override {
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (std::size_t channel = 0; channel < channels_; ++channel) {
        const float sample = samples[frame * channels_ + channel];
        if (std::isfinite(sample)) {
          ranges_[channel].include(sample);
        } else {
          ++missing_;
        }
      }
    }
    scratch_file_.write(std::as_bytes(std::span(samples, frames * channels_)));
    frames_ += frames;
    for (const Annotation& annotation : extras.annotations) add_annotation(annotation);
  }

  void add_annotation(Annotation annotation) {
    annotation.onset_s += header_.provenance.first_frame_s;
    annotation_lists_.push_back(format_annotation_list(annotation));
  }

  void describe_channels() {
    for (std::size_t index = 0; index < channels_; ++index) {
      const Channel& channel = source_[index];
      const auto calibration = choose_calibration(channel, ranges_[index], header_.sample_bytes());
      if (!calibration) {
        throw DataError(output_.message(fmt::format(
            "the codes in {} do not fit in {} bits; write {}, or leave the channel out",
            excerpt(channel.name), 8 * header_.sample_bytes(), header_.bdf ? "CSV" : "BDF or CSV")));
      }
      EdfSignal signal{channel.name, channel.unit, *calibration, shape_.frames};
      if (signal.holds_annotations()) signal.label = "Annotations";
      header_.signals.push_back(signal);
    }
  }

  void report_changes() {
    const auto warn = [&](const std::string& what) { warnings_.push_back(output_.message(what)); };
    if (missing_ > 0)
      warn(fmt::format("EDF cannot mark a sample as missing, so {} repeat the one before", missing_));
    if (const std::uint64_t padding = *header_.records * shape_.frames - frames_; padding > 0) {
      add_annotation(
          {static_cast<double>(frames_) / rate_hz_, static_cast<double>(padding) / rate_hz_, "Padding"});
      warn(fmt::format("EDF has whole records, so the last frame is repeated {} times", padding));
    }
    const double held_hz = static_cast<double>(shape_.frames) / shape_.seconds;
    if (std::abs(held_hz / rate_hz_ - 1) > 1e-9) {
      warn(fmt::format("EDF cannot hold a rate of {:.12g} Hz, so its header says {:.12g} Hz", rate_hz_,
                       held_hz));
    }
    if (std::ranges::any_of(source_, [](const Channel& c) { return c.name.size() > kEdfLabelWidth; })) {
      warn(fmt::format("EDF cuts channel names to {} characters", kEdfLabelWidth));
    }
  }

  [[nodiscard]] std::string time_stamp(std::uint64_t record) const {
    return format_annotation_list(
        {.onset_s = header_.provenance.first_frame_s + static_cast<double>(record) * shape_.seconds});
  }

  /// Each record has room for its time stamp, an equal share of the annotations, and the longest one.
  void describe_annotations() {
    std::size_t stamp = 0;
    for (std::uint64_t record = 0; record < *header_.records; ++record) {
      stamp = std::max(stamp, time_stamp(record).size());
    }
    std::size_t total = 0;
    std::size_t longest = 0;
    for (const std::string& list : annotation_lists_) {
      total += list.size();
      longest = std::max(longest, list.size());
    }
    const std::size_t share = total / std::max<std::uint64_t>(*header_.records, 1);
    const std::size_t bytes = stamp + std::min(total, share + longest);
    EdfSignal signal{.label = header_.bdf ? "BDF Annotations" : "EDF Annotations",
                     .samples_per_record = bytes / header_.sample_bytes() + 1};
    set_unit_steps(signal.calibration, header_.sample_bytes());
    header_.signals.push_back(signal);
  }

  void write_records() {
    scratch_file_.rewind();
    std::vector<float> block(shape_.frames * channels_);

    std::string bytes;
    auto next_list = annotation_lists_.begin();
    const std::size_t record_bytes = header_.record_bytes();
    for (std::uint64_t record = 0; record < *header_.records; ++record) {
      const std::size_t frames = std::min<std::uint64_t>(shape_.frames, frames_ - record * shape_.frames);
      scratch_file_.read(std::as_writable_bytes(std::span(block).first(frames * channels_)));
      bytes.clear();
      for (std::size_t channel = 0; channel < channels_; ++channel) {
        append_signal(interleaved(block.data(), frames, channels_), channel, bytes);
      }
      bytes += time_stamp(record);
      while (next_list != annotation_lists_.end() && bytes.size() + next_list->size() <= record_bytes) {
        bytes += *next_list++;
      }
      bytes.resize(record_bytes, '\0');
      output_.append(bytes);
    }
  }

  void append_signal(InputView block, std::size_t channel, std::string& bytes) {
    const Calibration& calibration = header_.signals[channel].calibration;
    const Scaling scaling(calibration);
    CodeTrack& track = tracks_[channel];
    for (std::size_t frame = 0; frame < shape_.frames; ++frame) {
      const bool present = frame < block.frames() && std::isfinite(block(frame, channel));
      const float sample = present ? block(frame, channel) : track.latest;
      const auto code = static_cast<std::int64_t>(
          std::clamp<double>(scaling.nearest_code(sample), calibration.digital_min, calibration.digital_max));
      if (sample != track.latest) {
        ++track.changes;
        track.lost_changes += code == track.code ? 1 : 0;
      }
      track.latest = sample;
      track.code = code;
      append_little_endian(bytes, code, header_.sample_bytes());
    }
  }

  /// One spike can stretch a range until the signal falls between two codes.
  void report_coarse_channels() {
    const auto is_coarse = [](const CodeTrack& track) { return 2 * track.lost_changes > track.changes + 1; };
    const auto first = std::ranges::find_if(tracks_, is_coarse);
    if (first == tracks_.end()) return;
    warnings_.push_back(output_.message(
        fmt::format("most changes in {} channels, {} first, are too small for {} bits; WAV and CSV keep them",
                    std::ranges::count_if(tracks_, is_coarse), excerpt(source_[first - tracks_.begin()].name),
                    8 * header_.sample_bytes())));
  }

  double rate_hz_;
  std::vector<Channel> source_;
  BufferedOutput output_;
  ScratchFile scratch_file_;
  EdfHeader header_;
  RecordShape shape_;
  std::vector<SampleRange> ranges_;
  std::vector<CodeTrack> tracks_;
  std::vector<std::string> annotation_lists_;
  std::uint64_t frames_ = 0;
  std::uint64_t missing_ = 0;
};

}  // namespace

std::unique_ptr<Writer> write_edf(const std::string& path, const Description& description, bool bdf) {
  return std::make_unique<EdfWriter>(path, description, bdf);
}

}  // namespace gaussline::io
