// The files of --save and --load. Without a filter or offsets, one is just what the stage's `save` gives.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gaussline/io.hpp"
#include "gaussline/stage.hpp"

namespace gaussline::cli {

struct SavedState {
  std::vector<std::byte> stage{};
  /// Empty if there was no filter.
  std::vector<std::byte> filter{};
  /// What was taken off each of the stage's channels. Empty if nothing was.
  std::vector<double> offsets{};
};

[[nodiscard]] SavedState read_state(const std::string& path);
void write_state(io::OutputFile& file, const SavedState& state);

/// `Part::load`, with the file named in its errors.
template <class Part>
Part load_part(const std::vector<std::byte>& bytes, const std::string& path) {
  try {
    return Part::load(bytes);
  } catch (const StateError& error) {
    throw StateError(path + ": " + error.what());
  }
}

}  // namespace gaussline::cli
