// The files of --save and --load: just what a stage's `save` gives.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gaussline/state_error.hpp"

namespace gaussline::cli {

[[nodiscard]] std::vector<std::byte> read_state(const std::string& path);

/// `Made::load`, with the file named in its errors.
template <class Made>
Made load_stage(const std::vector<std::byte>& state, const std::string& path) {
  try {
    return Made::load(state);
  } catch (const StateError& error) {
    throw StateError(path + ": " + error.what());
  }
}

}  // namespace gaussline::cli
