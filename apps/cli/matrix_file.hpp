#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <vector>

#include "common/channel_list.hpp"
#include "gaussline/io.hpp"

namespace gaussline::cli {

/// As CSV of numbers only, each of which reads back exactly, with the rows and columns in the orders given.
/// Does nothing if `file` is null.
inline void write_matrix(io::OutputFile* file, std::span<const double> values, const ChannelList& rows,
                         const ChannelList& columns) {
  if (file == nullptr) return;
  for (const std::size_t row : rows) {
    std::vector<double> line;
    for (const std::size_t column : columns) line.push_back(values[row * columns.size() + column]);
    file->write(fmt::format("{}\n", fmt::join(line, ",")));
  }
}

}  // namespace gaussline::cli
