// Gathers small writes to a file, without holding back a pipe's.
#pragma once

#include <string>
#include <string_view>

#include "gaussline/io/description.hpp"
#include "gaussline/io/output_file.hpp"

namespace gaussline::io {

class BufferedOutput {
 public:
  BufferedOutput(const std::string& path, const Description& source) : file_(path, source.files) {}

  void append(std::string_view bytes) {
    if (bytes.size() >= kDirectBytes) {
      flush();
      file_.write(bytes);
      return;
    }
    pending_ += bytes;
    if (pending_.size() >= kGatheredBytes) flush();
  }

  /// Someone may be waiting at the other end of a pipe.
  void end_block() {
    if (file_.is_stream()) flush();
  }

  /// The file, with everything so far written to it.
  OutputFile& flush() {
    file_.write(pending_);
    pending_.clear();
    return file_;
  }

  [[nodiscard]] std::string message(std::string_view what) const {
    return file_.name() + ": " + std::string(what);
  }

 private:
  static constexpr std::size_t kGatheredBytes = std::size_t{1} << 17;
  static constexpr std::size_t kDirectBytes = std::size_t{1} << 16;

  OutputFile file_;
  std::string pending_;
};

}  // namespace gaussline::io
