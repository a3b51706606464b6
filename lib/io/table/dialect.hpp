// How a table separates its cells and spells its numbers.
#pragma once

#include <span>
#include <vector>

#include "io/table/cells.hpp"
#include "io/table/lines.hpp"

namespace gaussline::io {

/// The rows of the lines that are not comments.
std::vector<Row> split_rows(std::span<const SampledLine> lines, char delimiter);

/// The commonest number of cells among the rows that hold numbers.
std::size_t usual_size(std::span<const Row> rows);

/// Of tab, semicolon, comma, bar and space, the one that makes the most regular table of numbers. A
/// single column counts as comma-separated.
char detect_delimiter(std::span<const SampledLine> lines);

NumberStyle detect_number_style(std::span<const Row> rows, char delimiter);

}  // namespace gaussline::io
