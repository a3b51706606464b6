#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <string>

#include "gaussline/io.hpp"

namespace gaussline::cli {

/// As CSV of numbers only, each of which reads back exactly. Does nothing if `file` is null.
inline void write_matrix(io::OutputFile* file, std::span<const double> values, std::size_t columns) {
  if (file == nullptr) return;
  for (std::size_t first = 0; first < values.size(); first += columns) {
    file->write(fmt::format("{}\n", fmt::join(values.subspan(first, columns), ",")));
  }
}

}  // namespace gaussline::cli
