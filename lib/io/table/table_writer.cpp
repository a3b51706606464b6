#include "gaussline/io/table_writer.hpp"

#include "io/formats.hpp"
#include "io/table/csv_rows.hpp"
#include "io/text.hpp"

namespace gaussline::io {

struct TableWriter::Impl {
  Impl(const std::string& path, const Description& source, const std::string& format)
      : rows(path, source, format_name(path, format) == "tsv" ? '\t' : ','), carried(source.text_columns) {}

  CsvRows rows;
  std::vector<TextColumn> carried;
};

bool TableWriter::writes(const std::string& path, const std::string& format) {
  return is_one_of(format_name(path, format), {"", "csv", "txt", "tsv"});
}

TableWriter::TableWriter(const std::string& path, const std::vector<std::string>& names,
                         const Description& source, const std::string& format)
    : impl_(std::make_unique<Impl>(path, source, format)) {
  if (names.empty()) return;
  impl_->rows.start_heading(kTimeHeading);
  for (const TextColumn& text : impl_->carried) impl_->rows.add(text.name);
  for (const std::string& name : names) impl_->rows.add(name);
  impl_->rows.end_row();
}

TableWriter::~TableWriter() = default;

void TableWriter::write_row(std::span<const Cell> cells, const Extras& extras, std::size_t frame) {
  CsvRows& rows = impl_->rows;
  rows.start_frame();
  for (const TextColumn& text : impl_->carried) rows.add(carried_cell(extras, frame, text.column));
  for (const Cell& cell : cells) std::visit([&](auto value) { rows.add(value); }, cell);
  rows.end_row();
}

void TableWriter::flush() { impl_->rows.output().end_block(); }

void TableWriter::commit() { impl_->rows.output().flush().commit(); }

}  // namespace gaussline::io
