// A result for each frame: some numbers and a word. A format other than a table gets only the numbers.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/output.hpp"
#include "gaussline/io.hpp"

namespace gaussline::cli {

class ResultTable {
 public:
  struct Columns {
    std::vector<std::string> numbers;
    std::string word;
    /// How many of the numbers come before the word.
    std::size_t word_place = 0;
    /// Sets the word for a frame of a block. It is called on another thread.
    std::function<void(InputView numbers, std::size_t frame, std::string& word)> name;
  };

  /// The rows stand for the frames of `source`. The numbers are the leading channels of each block.
  ResultTable(const OutputOptions& options, const io::Description& source, Columns columns,
              std::size_t block_channels);

  void write(OutputView numbers, const io::Extras& extras);
  void commit();

 private:
  void write_rows(InputView numbers, const io::Extras& extras);

  std::string path_;
  Columns columns_;
  std::optional<io::TableWriter> table_;
  std::optional<Output> recording_;
  std::uint64_t rows_ = 0;
  WriteBehind behind_;
};

}  // namespace gaussline::cli
