#include "io/scratch_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include "gaussline/io/errors.hpp"

namespace gaussline::io {
namespace {

void check_scratch(bool succeeded) {
  if (succeeded) return;
  const std::string reason = std::strerror(errno);
  throw DataError("cannot use a temporary file: " + reason + "; TMPDIR chooses its directory");
}

}  // namespace

ScratchFile::ScratchFile() : file_(nullptr, &std::fclose) {
  // Unlike std::tmpfile, this heeds TMPDIR, and /tmp is often small.
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "gaussline-XXXXXX";
  const int created = ::mkstemp(path.data());
  check_scratch(created >= 0);
  ::unlink(path.c_str());
  file_.reset(::fdopen(created, "w+b"));
  check_scratch(file_ != nullptr);
}

void ScratchFile::write(std::span<const std::byte> bytes) {
  check_scratch(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
}

void ScratchFile::rewind() {
  check_scratch(std::fseek(file_.get(), 0, SEEK_SET) == 0 && std::fflush(file_.get()) == 0);
}

void ScratchFile::read(std::span<std::byte> bytes) {
  check_scratch(std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

int ScratchFile::descriptor() const { return ::fileno(file_.get()); }

}  // namespace gaussline::io
