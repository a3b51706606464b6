// Bytes from a file or a pipe, read once from front to back, with a look ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gaussline::io {

class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&&) = delete;
  ~InputFile();

  /// The bytes ahead: `count` or more, unless the input ends first. A NUL follows them. Memory grows with
  /// the bytes that really come, so `count` may be a header's claim.
  std::string_view peek(std::size_t count);
  /// Passes over bytes, as far as there are any.
  void skip(std::uint64_t count);
  /// Fills `bytes` with whole `unit`s and returns how many. It waits for one only, and gives 0 at the end.
  std::size_t read(std::span<char> bytes, std::size_t unit);
  /// Whether more bytes, or the end, come within the time.
  [[nodiscard]] bool ready_within(int milliseconds) const;

  /// A regular file's bytes that are not yet read or skipped.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const;
  /// A path that leads to the same file.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  /// `what`, after the file's name.
  [[nodiscard]] std::string message(std::string_view what) const;
  /// Throws DataError.
  [[noreturn]] void fail(std::string_view what) const;

 private:
  std::size_t receive(char* bytes, std::size_t count);

  std::string name_;
  std::string path_;
  int descriptor_;
  std::optional<std::uint64_t> size_;
  std::uint64_t received_ = 0;
  std::vector<char> buffer_ = {'\0'};
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

}  // namespace gaussline::io
