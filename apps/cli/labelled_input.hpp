// A recording in which one column, if it is there, gives each frame's class.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/input.hpp"

namespace gaussline::cli {

/// Numbers in their order, then the other labels alphabetically.
[[nodiscard]] bool label_before(const std::string& a, const std::string& b);

/// A number loses the zeros that end its fraction, so that 1.50 is 1.5 and 1.0 is 1. NaN is no label.
[[nodiscard]] std::string plain_label(std::string label);

class LabelledInput {
 public:
  /// `options.read.text_column` names the labels' column or channel, which is not a working one.
  explicit LabelledInput(const InputOptions& options);

  [[nodiscard]] Input& input() noexcept { return input_; }
  [[nodiscard]] bool has_labels() const noexcept { return label_column_ || label_place_; }
  /// The name of every column, for a message.
  [[nodiscard]] std::string name_columns() const;

  /// Empty if the frame has none.
  [[nodiscard]] std::string label_of(const auto& block, const io::Extras& extras, std::size_t frame) const {
    return plain_label(label_column_ ? std::string(extras.cell(frame, *label_column_))
                                     : fmt::format("{}", block(frame, label_channel())));
  }

 private:
  [[nodiscard]] std::size_t label_channel() const { return input_.natural_order()[*label_place_]; }

  Input input_;
  std::optional<std::size_t> label_column_;
  /// Among the recording's channels, which holds however the input is rearranged.
  std::optional<std::size_t> label_place_;
};

}  // namespace gaussline::cli
