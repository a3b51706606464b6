// A nameless file in the temporary directory, for data that must be gone over twice.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>

namespace gaussline::io {

class ScratchFile {
 public:
  ScratchFile();

  void write(std::span<const std::byte> bytes);
  void rewind();
  void read(std::span<std::byte> bytes);
  [[nodiscard]] int descriptor() const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace gaussline::io
