#include "io/edf/header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

constexpr std::string_view kEdfMagic = "0       ";
constexpr std::string_view kBdfMagic = "\377BIOSEMI";
/// The size of the fixed part, and of each signal's.
constexpr std::size_t kEdfPartBytes = 256;
constexpr double kLargestEdfCount = 99'999'999;

/// Takes the header's fields one after another.
class FieldReader {
 public:
  explicit FieldReader(InputFile& file) : file_(file) {}

  std::string text(std::size_t width) {
    const std::string_view bytes = file_.peek(width).substr(0, width);
    if (bytes.size() < width) file_.fail("is truncated in its header");
    std::string field(trimmed(bytes.substr(0, bytes.find('\0'))));
    file_.skip(width);
    // The specification allows ASCII only, yet many recorders write the micro sign in Latin-1.
    if (field.starts_with('\xB5')) field.insert(0, 1, '\xC2');
    return field;
  }

  double number(std::string_view meaning, std::size_t width = kEdfNumberWidth) {
    std::string field = text(width);
    std::ranges::replace(field, ',', '.');
    const std::optional<double> value = to_double(field);
    if (!value || !(std::abs(*value) < 1e38)) {
      file_.fail(fmt::format("{} in its header is {}, which is not a number", meaning, excerpt(field)));
    }
    return *value;
  }

  std::int32_t integer(std::string_view meaning, double least, double most,
                       std::size_t width = kEdfNumberWidth) {
    const double value = number(meaning, width);
    if (value < least || value > most || value != std::floor(value)) {
      file_.fail(fmt::format("{} in its header is {}, and not a whole number from {} to {}", meaning, value,
                             least, most));
    }
    return static_cast<std::int32_t>(value);
  }

 private:
  InputFile& file_;
};

void read_signal_fields(FieldReader& fields, std::vector<EdfSignal>& signals) {
  const auto code = [&](std::string_view meaning) {
    return fields.integer(meaning, -kLargestEdfCount, kLargestEdfCount);
  };
  for (EdfSignal& s : signals) s.label = fields.text(kEdfLabelWidth);
  for (EdfSignal& s : signals) s.calibration.transducer = fields.text(80);
  for (EdfSignal& s : signals) s.unit = fields.text(8);
  for (EdfSignal& s : signals) s.calibration.physical_min = fields.number("a physical minimum");
  for (EdfSignal& s : signals) s.calibration.physical_max = fields.number("a physical maximum");
  for (EdfSignal& s : signals) s.calibration.digital_min = code("a digital minimum");
  for (EdfSignal& s : signals) s.calibration.digital_max = code("a digital maximum");
  for (EdfSignal& s : signals) s.calibration.prefiltering = fields.text(80);
  for (EdfSignal& s : signals)
    s.samples_per_record = fields.integer("a count of samples", 0, kLargestEdfCount);
  fields.text(32 * signals.size());
}

/// Padded or cut to the width, in the printable ASCII that a header allows.
std::string header_field(std::string_view text, std::size_t width) {
  std::string field;
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text.front());
    if (text.starts_with("\u00B5") || text.starts_with("\u03BC")) {
      field += 'u';
    } else if (byte < 0x80 || byte >= 0xC0) {
      field += byte >= ' ' && byte <= '~' ? text.front() : '_';
    }
  }
  field.resize(width, ' ');
  return field;
}

/// EDF+ starts the patient and recording fields with set subfields, X where unknown. Free text may follow.
Provenance as_edf_plus(Provenance provenance) {
  if (!provenance.structured) {
    provenance.patient.insert(0, "X X X X ");
    provenance.recording.insert(0, "Startdate X X X X ");
  }
  if (provenance.start_date.empty()) provenance.start_date = "01.01.85";
  if (provenance.start_time.empty()) provenance.start_time = "00.00.00";
  return provenance;
}

}  // namespace

bool EdfSignal::holds_annotations() const { return is_one_of(label, {"EDF Annotations", "BDF Annotations"}); }

std::size_t EdfHeader::record_bytes() const {
  std::size_t samples = 0;
  for (const EdfSignal& signal : signals) samples += signal.samples_per_record;
  return samples * sample_bytes();
}

bool starts_like_edf(std::string_view bytes) {
  // A table of aligned numbers may start as EDF does, but it has line ends.
  return bytes.starts_with(kBdfMagic) ||
         (bytes.starts_with(kEdfMagic) && bytes.size() >= kEdfPartBytes && bytes[170] == '.' &&
          bytes[173] == '.' && !contains(bytes.substr(0, kEdfPartBytes), '\n'));
}

EdfHeader read_edf_header(InputFile& file) {
  FieldReader fields(file);
  EdfHeader header;
  const std::string magic = fields.text(kEdfMagic.size());
  header.bdf = magic == kBdfMagic;
  if (!header.bdf && magic != "0") file.fail("does not start as an EDF or BDF file does");
  Provenance& provenance = header.provenance;
  provenance.patient = fields.text(80);
  provenance.recording = fields.text(80);
  provenance.start_date = fields.text(8);
  provenance.start_time = fields.text(8);
  const std::size_t header_bytes = fields.integer("the size of the header", 0, kLargestEdfCount);
  const std::string variant = fields.text(44).substr(0, 5);
  header.discontinuous = is_one_of(variant, {"EDF+D", "BDF+D"});
  provenance.structured = header.discontinuous || is_one_of(variant, {"EDF+C", "BDF+C"});
  // Recorders that were cut off leave -1, as the specification asks, or 0.
  const std::int32_t records = fields.integer("the number of records", -1, kLargestEdfCount);
  if (records > 0) header.records = records;
  header.record_s = fields.number("the duration of a record");
  header.signals.resize(fields.integer("the number of signals", 1, 9999, 4));
  if (header_bytes != kEdfPartBytes * (header.signals.size() + 1)) {
    file.fail(fmt::format("its header claims {} bytes, which is wrong for {} signals", header_bytes,
                          header.signals.size()));
  }
  read_signal_fields(fields, header.signals);
  if (header.record_bytes() > kMaxEdfRecordBytes) {
    file.fail(fmt::format("has records of {} bytes, and the limit is {} MiB", header.record_bytes(),
                          kMaxEdfRecordBytes / kMebibyte));
  }
  return header;
}

std::string format_edf_header(const EdfHeader& header) {
  std::string bytes(header.bdf ? kBdfMagic : kEdfMagic);
  const auto text = [&](std::string_view value, std::size_t width) { bytes += header_field(value, width); };
  const auto number = [&](double value) { text(edf_number(value), kEdfNumberWidth); };
  const Provenance provenance = as_edf_plus(header.provenance);
  const std::vector<EdfSignal>& signals = header.signals;
  text(provenance.patient, 80);
  text(provenance.recording, 80);
  text(provenance.start_date, 8);
  text(provenance.start_time, 8);
  number(static_cast<double>(kEdfPartBytes * (signals.size() + 1)));
  text(header.bdf ? "BDF+C" : "EDF+C", 44);
  number(static_cast<double>(header.records.value_or(0)));
  number(header.record_s);
  text(std::to_string(signals.size()), 4);
  for (const EdfSignal& s : signals) text(s.label, kEdfLabelWidth);
  for (const EdfSignal& s : signals) text(s.calibration.transducer, 80);
  for (const EdfSignal& s : signals) text(s.unit, 8);
  for (const EdfSignal& s : signals) number(s.calibration.physical_min);
  for (const EdfSignal& s : signals) number(s.calibration.physical_max);
  for (const EdfSignal& s : signals) number(s.calibration.digital_min);
  for (const EdfSignal& s : signals) number(s.calibration.digital_max);
  for (const EdfSignal& s : signals) text(s.calibration.prefiltering, 80);
  for (const EdfSignal& s : signals) number(static_cast<double>(s.samples_per_record));
  text("", 32 * signals.size());
  return bytes;
}

std::string edf_number(double value) {
  std::string best = "0";
  const auto consider = [&](const std::string& text) {
    const auto error = [&](const std::string& candidate) { return std::abs(*to_double(candidate) - value); };
    if (text.size() <= kEdfNumberWidth && error(text) < error(best)) best = text;
  };
  // Plain decimals first: they win a tie, and some programs read nothing else.
  for (int digits = 0; digits <= 6; ++digits) consider(fmt::format("{:.{}f}", value, digits));
  for (int digits = 0; digits <= 2; ++digits) consider(fmt::format("{:.{}E}", value, digits));
  return best;
}

}  // namespace gaussline::io
