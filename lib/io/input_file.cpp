#include "io/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "gaussline/io/errors.hpp"

namespace gaussline::io {
namespace {

constexpr std::size_t kReadAheadBytes = std::size_t{1} << 16;
/// From this size on, a copy through the buffer costs more than the system call that it saves.
constexpr std::size_t kDirectReadBytes = std::size_t{1} << 13;

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : printable(path)),
      path_(path == "-" ? "/dev/stdin" : path),
      descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail(std::strerror(errno));
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    received_ = ::lseek(descriptor_, 0, SEEK_CUR);
  }
}

InputFile::InputFile(InputFile&& other) noexcept
    : name_(std::move(other.name_)),
      path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_),
      received_(other.received_),
      buffer_(std::move(other.buffer_)),
      begin_(other.begin_),
      end_(other.end_),
      ended_(other.ended_) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t InputFile::receive(char* bytes, std::size_t count) {
  if (ended_) return 0;
  const ssize_t got = ::read(descriptor_, bytes, count);
  if (got < 0 && errno != EINTR) fail(std::strerror(errno));
  ended_ = got <= 0;
  if (ended_) return 0;
  received_ += got;
  return got;
}

std::string_view InputFile::peek(std::size_t count) {
  while (end_ - begin_ < count && !ended_) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    if (buffer_.size() <= end_ + kReadAheadBytes) buffer_.resize(2 * end_ + kReadAheadBytes + 1);
    end_ += receive(buffer_.data() + end_, kReadAheadBytes);
    buffer_[end_] = '\0';
  }
  return {buffer_.data() + begin_, end_ - begin_};
}

void InputFile::skip(std::uint64_t count) {
  while (count > 0 && !peek(1).empty()) {
    const std::size_t step = std::min<std::uint64_t>(count, end_ - begin_);
    begin_ += step;
    count -= step;
  }
}

std::size_t InputFile::read(std::span<char> bytes, std::size_t unit) {
  const std::size_t wanted = bytes.size() / unit * unit;
  const bool direct = size_ && wanted >= kDirectReadBytes;
  if (!direct) peek(size_ ? wanted : unit);
  const std::size_t held = end_ - begin_;
  std::size_t filled = std::min(wanted, direct ? held : held / unit * unit);
  std::memcpy(bytes.data(), buffer_.data() + begin_, filled);
  begin_ += filled;
  while (direct && filled < wanted && !ended_) filled += receive(bytes.data() + filled, wanted - filled);
  if (const std::size_t stray = filled % unit; stray > 0) {
    // The file ends in part of a unit, which stays for `peek` to find.
    buffer_.assign(bytes.data() + filled - stray, bytes.data() + filled);
    buffer_.push_back('\0');
    begin_ = 0;
    end_ = stray;
  }
  return filled / unit;
}

bool InputFile::ready_within(int milliseconds) const {
  pollfd request{.fd = descriptor_, .events = POLLIN, .revents = 0};
  return size_ || ended_ || ::poll(&request, 1, milliseconds) > 0;
}

std::optional<std::uint64_t> InputFile::remaining() const {
  if (!size_) return std::nullopt;
  return std::max(*size_, received_) - received_ + (end_ - begin_);
}

std::string InputFile::message(std::string_view what) const { return name_ + ": " + std::string(what); }

void InputFile::fail(std::string_view what) const { throw DataError(message(what)); }

}  // namespace gaussline::io
