// A recording as a table, with the source's text columns carried over.
#include "io/formats.hpp"
#include "io/table/csv_rows.hpp"
#include "io/text.hpp"

namespace gaussline::io {
namespace {

class CsvWriter final : public Writer {
 public:
  CsvWriter(const std::string& path, const Description& description, char delimiter)
      : Writer(description.channels.size()), rows_(path, description, delimiter) {
    // Text columns keep their places among the channels, and come before any new ones.
    auto text = description.text_columns.begin();
    const auto add_texts_before = [&](std::optional<std::size_t> column) {
      for (; text != description.text_columns.end() && (!column || text->column < *column); ++text) {
        fields_.push_back({text->name, text->unit, text->column, std::nullopt});
      }
    };
    for (std::size_t index = 0; index < channels_; ++index) {
      const Channel& channel = description.channels[index];
      add_texts_before(channel.column);
      fields_.push_back({channel.name, channel.unit, channel.column, index});
    }
    add_texts_before(std::nullopt);
    write_heading(kTimeHeading, &Field::name);
    if (description.has_units_row) write_heading("s", &Field::unit);
  }

  void commit() override { rows_.output().flush().commit(); }
  [[nodiscard]] bool writes_text() const noexcept override { return true; }

 private:
  struct Field {
    std::string name;
    std::string unit;
    std::optional<std::size_t> column;
    std::optional<std::size_t> channel;
  };

  void write_heading(std::string_view time_heading, std::string Field::*part) {
    rows_.start_heading(time_heading);
    for (const Field& field : fields_) rows_.add(field.*part);
    rows_.end_row();
  }

  /// A sample may not hold every digit of a long counter, so an unchanged one is copied as text.
  template <class Sample>
  void add_sample(Sample sample, const Field& field, const Extras& extras, std::size_t frame) {
    if (field.column && has_cell(extras, frame, *field.column)) {
      const std::string_view cell = extras.cell(frame, *field.column);
      const std::optional<double> original = to_double(cell);
      if (original && static_cast<Sample>(*original) == sample) return rows_.add_plain(cell);
    }
    rows_.add(sample);
  }

  void write_interleaved(const float* samples, std::size_t frames, const Extras& extras) override {
    write_rows(interleaved(samples, frames, channels_), extras);
  }

  void write_doubles(DoubleInputView in, const Extras& extras) override { write_rows(in, extras); }

  template <class Sample>
  void write_rows(FrameView<const Sample> in, const Extras& extras) {
    for (std::size_t frame = 0; frame < in.frames(); ++frame) {
      rows_.start_frame();
      for (const Field& field : fields_) {
        if (field.channel) {
          add_sample(in(frame, *field.channel), field, extras, frame);
        } else {
          rows_.add(carried_cell(extras, frame, *field.column));
        }
      }
      rows_.end_row();
    }
    rows_.output().end_block();
  }

  CsvRows rows_;
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<Writer> write_table(const std::string& path, const Description& description, char delimiter) {
  return std::make_unique<CsvWriter>(path, description, delimiter);
}

}  // namespace gaussline::io
