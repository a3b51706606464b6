// A result for each frame: some numbers and a word. A format other than a table gets only the numbers.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gaussline/io.hpp"
#include "output.hpp"

namespace gaussline::cli {

class ResultTable {
 public:
  struct Columns {
    std::vector<std::string> numbers;
    std::string word;
    /// How many of the numbers come before the word.
    std::size_t word_place = 0;
  };
  /// The word for a frame of the block. It need last only until the next call.
  using Words = std::function<std::string_view(std::size_t frame)>;

  /// The rows stand for the frames of `source`.
  ResultTable(const OutputOptions& options, const io::Description& source, const Columns& columns);

  /// Takes the leading channels of an interleaved block.
  void write(OutputView numbers, const io::Extras& extras, const Words& words);
  void commit();

 private:
  std::string path_;
  std::size_t word_place_;
  std::vector<io::TableWriter::Cell> cells_;
  std::optional<io::TableWriter> table_;
  std::optional<Output> recording_;
  std::uint64_t rows_ = 0;
};

}  // namespace gaussline::cli
