// Files put together byte by byte from their specifications, with none of the library's code.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace gaussline::handmade {

class Directory {
 public:
  Directory() : path_(std::filesystem::temp_directory_path() / "gaussline-test-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  Directory(const Directory&) = delete;
  Directory& operator=(const Directory&) = delete;
  ~Directory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const { return path_ + '/' + name; }

  /// Returns the file's path.
  // NOLINTNEXTLINE(readability-make-member-function-const): it changes the directory.
  std::string put(const std::string& name, std::string_view bytes) {
    // Truncating instead would make the file system flush it.
    std::filesystem::remove(path(name));
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  [[nodiscard]] std::string get(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

  [[nodiscard]] std::size_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

 private:
  std::string path_;
};

inline std::string integers(const std::vector<std::int64_t>& values, int bytes, bool big_endian = false) {
  std::string result;
  for (const std::int64_t value : values) {
    for (int k = 0; k < bytes; ++k)
      result += static_cast<char>(value >> 8 * (big_endian ? bytes - 1 - k : k));
  }
  return result;
}

inline std::string floats(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

/// The header of a 16-bit stereo WAV at 8 kHz.
inline std::string wav_header(std::int64_t data_bytes) {
  return "RIFF" + integers({data_bytes + 36}, 4) + "WAVEfmt " + integers({16}, 4) + integers({1, 2}, 2) +
         integers({8000, 32000}, 4) + integers({4, 16}, 2) + "data" + integers({data_bytes}, 4);
}

struct Signal {
  std::string label = "EEG";
  int samples = 2;
  std::string unit = "uV";
  /// Physical minimum and maximum, then digital.
  std::vector<std::string> ranges = {"-100", "100", "-1000", "1000"};
};

struct Edf {
  std::vector<Signal> signals = {Signal{}};
  std::string records = "1";
  std::string seconds = "1";
  std::string variant = {};
  std::string magic = "0";

  [[nodiscard]] std::string header() const {
    std::string bytes;
    const auto put = [&](std::string text, std::size_t width) {
      text.resize(width, ' ');
      bytes += text;
    };
    put(magic, 8);
    put("P-17 F 02-MAY-1951 X", 80);
    put("Startdate 02-MAR-2002 X X X", 80);
    put("02.03.0210.20.30" + std::to_string(256 + 256 * signals.size()), 24);
    put(variant, 44);
    put(records, 8);
    put(seconds, 8);
    put(std::to_string(signals.size()), 4);
    for (const Signal& signal : signals) put(signal.label, 16);
    put("", 80 * signals.size());
    for (const Signal& signal : signals) put(signal.unit, 8);
    for (std::size_t field = 0; field < 4; ++field) {
      for (const Signal& signal : signals) put(signal.ranges[field], 8);
    }
    put("", 80 * signals.size());
    for (const Signal& signal : signals) put(std::to_string(signal.samples), 8);
    put("", 32 * signals.size());
    return bytes;
  }
};

inline Signal annotation_signal() { return {"EDF Annotations", 30, "", {"-1", "1", "-32768", "32767"}}; }

/// One record of `annotation_signal`. In `lists`, | stands for byte 20, ~ for 21 and $ for 0.
inline std::string annotation_record(std::string lists) {
  for (char& c : lists) {
    const std::size_t mark = std::string_view("|~$").find(c);
    if (mark != std::string_view::npos) c = "\x14\x15"[mark];
  }
  lists.resize(60, '\0');
  return lists;
}

}  // namespace gaussline::handmade
