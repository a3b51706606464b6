#include "gaussline/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "gaussline/io/errors.hpp"

namespace gaussline::io {

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : name_(path == "-" ? "standard output" : printable(path)) {
  namespace fs = std::filesystem;
  const bool is_stdout = path == "-" || path == "/dev/stdout";
  struct stat earlier {};
  const bool exists = (is_stdout ? ::fstat(STDOUT_FILENO, &earlier) : ::stat(path.c_str(), &earlier)) == 0;
  std::error_code unresolved;
  for (const std::string& input : inputs) {
    if (S_ISREG(earlier.st_mode) && fs::equivalent(is_stdout ? "/dev/stdout" : path, input, unresolved)) {
      throw UsageError(name_ + " is also the input; choose another name for the output");
    }
  }

  if (is_stdout) {
    descriptor_ = ::dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || ::access(path.c_str(), W_OK) == 0) {
    // A link stays a link: it is the file behind it that gets replaced.
    target_ = exists ? fs::canonical(path, unresolved).string() : path;
    temporary_ = fs::path(target_).replace_filename(".gaussline-" + std::to_string(std::random_device()()));
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0 && exists) ::fchmod(descriptor_, earlier.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!committed_ && !is_stream()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void OutputFile::overwrite(std::uint64_t offset, std::string_view bytes) {
  if (::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes))
    fail();
}

void OutputFile::commit() {
  // A network file system may report a full disk only now.
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!is_stream() && ::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  committed_ = true;
}

void OutputFile::fail() const {
  const std::string reason = std::strerror(errno);
  throw DataError("cannot write " + name_ + ": " + reason);
}

}  // namespace gaussline::io
