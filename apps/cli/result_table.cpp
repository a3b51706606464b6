#include "result_table.hpp"

#include <fmt/format.h>

#include "console.hpp"
#include "interrupt.hpp"

namespace gaussline::cli {

ResultTable::ResultTable(const OutputOptions& options, const io::Description& source, const Columns& columns)
    : path_(options.path), word_place_(columns.word_place), cells_(columns.numbers.size() + 1) {
  if (io::TableWriter::writes(options.path, options.format)) {
    std::vector<std::string> names = columns.numbers;
    names.insert(names.begin() + static_cast<std::ptrdiff_t>(word_place_), columns.word);
    table_.emplace(options.path, names, source, options.format);
    return;
  }
  std::vector<io::Channel> channels;
  for (const std::string& name : columns.numbers) channels.push_back({.name = name});
  recording_.emplace(options, source.with_channels(channels), first_channels(channels.size()));
}

void ResultTable::write(OutputView numbers, const io::Extras& extras, const Words& words) {
  const std::size_t columns = cells_.size() - 1;
  if (recording_) return recording_->write(leading_channels(numbers, columns), extras);
  for (std::size_t t = 0; t < numbers.frames(); ++t) {
    for (std::size_t k = 0; k < columns; ++k) cells_[k < word_place_ ? k : k + 1] = numbers(t, k);
    cells_[word_place_] = words(t);
    table_->write_row(cells_, extras, t);
  }
  table_->flush();
  rows_ += numbers.frames();
}

void ResultTable::commit() {
  if (recording_) return recording_->commit();
  table_->commit();
  report_written(path_, counted(rows_, "row"));
}

}  // namespace gaussline::cli
