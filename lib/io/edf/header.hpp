// The header of EDF and EDF+ (edfplus.info), and of BDF, which is EDF with 24-bit samples.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gaussline/io/description.hpp"
#include "io/input_file.hpp"

namespace gaussline::io {

inline constexpr std::size_t kEdfNumberWidth = 8;
inline constexpr std::size_t kEdfLabelWidth = 16;

struct EdfSignal {
  std::string label{};
  std::string unit{};
  Calibration calibration{};
  std::size_t samples_per_record = 0;

  [[nodiscard]] bool holds_annotations() const;
};

struct EdfHeader {
  bool bdf = false;
  /// EDF+D: time may pass between records.
  bool discontinuous = false;
  Provenance provenance{};
  /// Empty while the recorder is still running.
  std::optional<std::uint64_t> records{};
  double record_s = 1;
  std::vector<EdfSignal> signals{};

  [[nodiscard]] std::size_t sample_bytes() const { return bdf ? 3 : 2; }
  [[nodiscard]] std::size_t record_bytes() const;
};

bool starts_like_edf(std::string_view bytes);

/// Reads past the header, and checks it against the specification and the limits.
EdfHeader read_edf_header(InputFile& file);

/// As EDF+C or BDF+C.
std::string format_edf_header(const EdfHeader& header);

/// The text nearest to `value` that fits a header's field.
std::string edf_number(double value);

}  // namespace gaussline::io
