// A CSV file of named result columns.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gaussline/io/description.hpp"

namespace gaussline::io {

/// Numbers get the fewest digits that read back the same. Text is quoted as needed, and never left for a
/// spreadsheet to take as a formula. As with Writer, the file appears at `commit`.
class TableWriter {
 public:
  using Cell = std::variant<float, double, std::string_view>;

  /// Whether the format, or else the path's extension, is a table's or is not given.
  [[nodiscard]] static bool writes(const std::string& path, const std::string& format = {});

  /// With no names there is no header. Each row stands for a frame of `source`, and starts with that frame's
  /// time, if it has a rate, and its text columns.
  TableWriter(const std::string& path, const std::vector<std::string>& names, const Description& source = {},
              const std::string& format = {});
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  ~TableWriter();

  /// `frame` is the row's place in the block that `extras` came with.
  void write_row(std::span<const Cell> cells, const Extras& extras = {}, std::size_t frame = 0);
  /// Hands the rows so far to whoever reads the other end of a pipe.
  void flush();
  void commit();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gaussline::io
