// A file that appears whole or not at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gaussline::io {

/// Writes, unbuffered, to a temporary file beside `path`, which `commit` renames and the destructor otherwise
/// removes. Standard output ("-"), pipes and devices are written directly.
class OutputFile {
 public:
  /// Throws UsageError if `path` is one of `inputs`, under any name.
  explicit OutputFile(const std::string& path, std::span<const std::string> inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Replaces bytes already written. Not for a stream.
  void overwrite(std::uint64_t offset, std::string_view bytes);
  void commit();

  [[nodiscard]] bool is_stream() const noexcept { return temporary_.empty(); }
  /// For messages.
  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::string temporary_;
  int descriptor_ = -1;
  bool committed_ = false;
};

}  // namespace gaussline::io
