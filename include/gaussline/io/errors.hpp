// What the readers and writers throw. Each message names the file and is fit to show to a user.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace gaussline::io {

/// The input is missing or malformed, or a read or write failed.
class DataError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request cannot be met as asked: an unknown format, a missing rate, an output that is the input.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A file's text as valid UTF-8 with no control characters, and so safe to show in a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace gaussline::io
