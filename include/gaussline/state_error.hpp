#pragma once

#include <stdexcept>

namespace gaussline {

/// Thrown by `load` for bytes that are damaged, too new, or another stage's.
class StateError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gaussline
