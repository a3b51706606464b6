// EDF, EDF+ and BDF, a record at a time, in physical units and at one rate.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "io/channel_names.hpp"
#include "io/edf/annotations.hpp"
#include "io/edf/header.hpp"
#include "io/edf/rate_aligner.hpp"
#include "io/edf/scaling.hpp"
#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

bool is_channel(const EdfSignal& signal) {
  return !signal.holds_annotations() && signal.samples_per_record > 0;
}

/// The samples a record of the fastest channel, once the channels are known to be within the limits.
std::size_t checked_frames_per_record(const EdfHeader& header, const InputFile& file) {
  std::size_t channels = 0;
  std::size_t frames = 0;
  for (const EdfSignal& signal : header.signals) {
    if (!is_channel(signal)) continue;
    ++channels;
    frames = std::max(frames, signal.samples_per_record);
  }
  if (channels == 0) file.fail("holds no signals, only annotations");
  if (channels > kMaxChannels)
    file.fail(fmt::format("has {} channels, and the limit is {}", channels, kMaxChannels));
  if (channels * frames > kMaxEdfRecordSamples) {
    file.fail(fmt::format("has records of {} channels by {} frames, and the limit is {} samples", channels,
                          frames, kMaxEdfRecordSamples));
  }
  std::size_t spread = 0;
  for (const EdfSignal& signal : header.signals) {
    if (is_channel(signal)) spread = std::max(spread, channels * (frames / signal.samples_per_record));
  }
  if (spread >= kMaxEdfRateSpread) file.fail("has channels whose rates are too far apart to be made equal");
  return frames;
}

template <std::size_t kBytes>
void decode_signal(const char* bytes, const Scaling& scaling, std::span<float> samples) {
  for (float& sample : samples) {
    sample = scaling.physical(static_cast<std::int32_t>(sign_extended(load_unsigned(bytes, kBytes), kBytes)));
    bytes += kBytes;
  }
}

class EdfReader final : public Reader {
 public:
  explicit EdfReader(InputFile file)
      : file_(std::move(file)),
        header_(read_edf_header(file_)),
        record_bytes_(header_.record_bytes()),
        frames_per_record_(checked_frames_per_record(header_, file_)),
        aligner_(frames_per_record_) {
    if (file_.peek(record_bytes_).size() < record_bytes_)
      file_.fail("is truncated before the end of its first record");
    description_.format = header_.bdf ? "bdf" : "edf";
    description_.files = {file_.path()};
    description_.why_no_rate = fmt::format("its header gives records {} s", header_.record_s);
    const double rate_hz = static_cast<double>(frames_per_record_) / header_.record_s;
    if (is_usable_rate(rate_hz)) description_.rate_hz = rate_hz_ = rate_hz;
    if (const auto bytes = file_.remaining(); bytes && !header_.discontinuous) {
      description_.frames = *bytes / record_bytes_ * frames_per_record_;
    }
    header_.provenance.first_frame_s = read_annotations().record_start_s.value_or(0);
    description_.provenance = header_.provenance;
    for (const EdfSignal& signal : header_.signals) {
      if (is_channel(signal)) add_channel(signal);
    }
    warn_of_resampling();
  }

 private:
  void add_channel(const EdfSignal& signal) {
    const bool codes = names_event_codes(signal.label) || names_counter(signal.label);
    Calibration calibration = signal.calibration;
    // BioSemi's status words are bit fields, whatever range the header gives them.
    const bool status_words = header_.bdf && lowercase(signal.label) == "status";
    if (!is_usable(calibration) && !codes) {
      warnings_.push_back(
          file_.message(excerpt(signal.label) + " has an empty range, so it is read unscaled"));
    }
    if (status_words || !is_usable(calibration)) set_unit_steps(calibration, header_.sample_bytes());
    description_.channels.push_back({.name = signal.label,
                                     .unit = signal.unit,
                                     .role = codes ? Role::kAuxiliary : Role::kSignal,
                                     .calibration = calibration});
    aligner_.add_channel(signal.samples_per_record, codes);
  }

  void warn_of_resampling() {
    const auto slower = std::ranges::count_if(header_.signals, [&](const EdfSignal& signal) {
      return is_channel(signal) && signal.samples_per_record < frames_per_record_;
    });
    if (slower == 0) return;
    warnings_.push_back(
        file_.message(fmt::format("has mixed rates; resampled {} of its {} channels to the highest", slower,
                                  description_.channels.size())));
  }

  /// Calls `visit` with each signal and its bytes in the record ahead.
  template <class Visitor>
  void for_each_signal(const Visitor& visit) {
    std::string_view record = file_.peek(record_bytes_);
    for (const EdfSignal& signal : header_.signals) {
      const std::size_t size = signal.samples_per_record * header_.sample_bytes();
      visit(signal, record.substr(0, size));
      record.remove_prefix(size);
    }
  }

  AnnotationLists read_annotations() {
    AnnotationLists all;
    for_each_signal([&](const EdfSignal& signal, std::string_view bytes) {
      if (!signal.holds_annotations()) return;
      AnnotationLists lists = parse_annotation_lists(bytes);
      if (!all.record_start_s) all.record_start_s = lists.record_start_s;
      std::ranges::move(lists.annotations, std::back_inserter(all.annotations));
      all.malformed += lists.malformed;
    });
    return all;
  }

  /// Fills the time before a late record with missing frames, so that later samples keep their times.
  bool open_gap(double record_start_s) {
    const double expected_s = static_cast<double>(frames_placed_) / rate_hz_;
    const double gap_s = record_start_s - header_.provenance.first_frame_s - expected_s;
    if (gap_s > kMaxEdfGapSeconds || gap_s * rate_hz_ > 0x1p40) {
      file_.fail(fmt::format("has a gap of {:g} s before record {}, which is too long to fill", gap_s,
                             records_ + 1));
    }
    if (gap_s < -header_.record_s / 2) {
      file_.fail(fmt::format("record {} starts before the one before it ends", records_ + 1));
    }
    // Time stamps are rounded, so less than a frame is no gap.
    if (gap_s * rate_hz_ < 0.75) return false;
    aligner_.finish();
    gap_frames_ = std::llround(gap_s * rate_hz_);
    frames_placed_ += gap_frames_;
    extras_.annotations.push_back({expected_s, gap_s, "Recording gap"});
    if (!std::exchange(had_gap_, true)) {
      warnings_.push_back(file_.message("has gaps between its records, which are read as missing samples"));
    }
    return true;
  }

  void take_record() {
    AnnotationLists lists = read_annotations();
    if (header_.discontinuous && rate_hz_ > 0 && lists.record_start_s && open_gap(*lists.record_start_s))
      return;
    malformed_annotations_ += lists.malformed;
    for (Annotation& annotation : lists.annotations) {
      annotation.onset_s -= header_.provenance.first_frame_s;
      extras_.annotations.push_back(std::move(annotation));
    }
    std::size_t channel = 0;
    for_each_signal([&](const EdfSignal& signal, std::string_view bytes) {
      if (!is_channel(signal)) return;
      samples_.resize(signal.samples_per_record);
      const Scaling scaling(*description_.channels[channel].calibration);
      (header_.bdf ? decode_signal<3> : decode_signal<2>)(bytes.data(), scaling, samples_);
      aligner_.push(channel++, samples_);
    });
    file_.skip(record_bytes_);
    frames_placed_ += frames_per_record_;
    ++records_;
  }

  void end_input() {
    ended_ = true;
    aligner_.finish();
    const auto warn = [&](const std::string& what) { warnings_.push_back(file_.message(what)); };
    if (records_ < header_.records.value_or(0)) {
      warn(fmt::format("is truncated; read {} of {} records", records_, *header_.records));
    } else if (!file_.peek(1).empty()) {
      warn(fmt::format("is truncated in the middle of a record; read {} whole records", records_));
    } else if (header_.records && records_ > *header_.records) {
      warn(fmt::format("holds {} records though its header says {}; read them all", records_,
                       *header_.records));
    }
    if (malformed_annotations_ > 0)
      warn(fmt::format("{} annotations have no readable time", malformed_annotations_));
  }

  std::size_t read_interleaved(float* samples, std::size_t frames) override {
    const std::size_t channels = description_.channels.size();
    std::size_t done = 0;
    while ((done += aligner_.pop(samples + done * channels, frames - done)) < frames && !ended_) {
      if (gap_frames_ > 0) {
        const std::size_t missing = std::min<std::uint64_t>(gap_frames_, frames - done);
        std::fill_n(samples + done * channels, missing * channels, std::numeric_limits<float>::quiet_NaN());
        gap_frames_ -= missing;
        done += missing;
      } else if (file_.peek(record_bytes_).size() < record_bytes_) {
        end_input();
      } else {
        take_record();
      }
    }
    return done;
  }

  InputFile file_;
  EdfHeader header_;
  std::size_t record_bytes_;
  std::size_t frames_per_record_;
  RateAligner aligner_;
  /// The file's own, whatever the caller puts in its place; 0 if it has none.
  double rate_hz_ = 0;
  std::vector<float> samples_;
  std::uint64_t records_ = 0;
  std::uint64_t frames_placed_ = 0;
  std::uint64_t gap_frames_ = 0;
  std::size_t malformed_annotations_ = 0;
  bool had_gap_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Reader> read_edf(InputFile file) { return std::make_unique<EdfReader>(std::move(file)); }

}  // namespace gaussline::io
