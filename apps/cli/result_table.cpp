#include "result_table.hpp"

#include <algorithm>

#include "common/console.hpp"

namespace gaussline::cli {

namespace {

/// So that a row's id is carried over, like its date.
io::Description with_keys_as_text(io::Description source) {
  for (const io::Channel& channel : source.channels) {
    if (channel.role == io::Role::kAuxiliary && channel.column)
      source.text_columns.push_back({.name = channel.name, .column = *channel.column});
  }
  std::ranges::sort(source.text_columns, {}, &io::TextColumn::column);
  return source;
}

}  // namespace

ResultTable::ResultTable(const OutputOptions& options, const io::Description& source, Columns columns,
                         std::size_t block_channels)
    : path_(options.path), columns_(std::move(columns)) {
  std::vector<std::string> names = columns_.numbers;
  if (io::TableWriter::writes(options.path, options.format)) {
    names.insert(names.begin() + static_cast<std::ptrdiff_t>(columns_.word_place), columns_.word);
    table_.emplace(options.path, names, with_keys_as_text(source), options.format);
    return;
  }
  std::vector<io::Channel> channels(block_channels);
  for (std::size_t k = 0; k < names.size(); ++k) channels[k].name = names[k];
  recording_.emplace(options, source.with_channels(channels), first_channels(names.size()));
}

void ResultTable::write(OutputView numbers, const io::Extras& extras) {
  if (recording_) return recording_->write(numbers, extras);
  behind_(numbers, extras, [this](InputView rows, const io::Extras& with) { write_rows(rows, with); });
  rows_ += numbers.frames();
}

void ResultTable::write_rows(InputView numbers, const io::Extras& extras) {
  std::vector<io::TableWriter::Cell> cells(columns_.numbers.size() + 1);
  std::string word;
  for (std::size_t t = 0; t < numbers.frames(); ++t) {
    for (std::size_t k = 0; k + 1 < cells.size(); ++k)
      cells[k < columns_.word_place ? k : k + 1] = numbers(t, k);
    columns_.name(numbers, t, word);
    cells[columns_.word_place] = word;
    table_->write_row(cells, extras, t);
  }
  table_->flush();
}

void ResultTable::commit() {
  if (recording_) return recording_->commit();
  behind_.finish();
  table_->commit();
  report_written(path_, counted(rows_, "row"));
}

}  // namespace gaussline::cli
