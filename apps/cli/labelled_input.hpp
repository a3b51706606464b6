// A recording in which one column, if it is there, gives each frame's class.
#pragma once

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
  /// `options.read.text_column` names the labels' column or channel.
  explicit LabelledInput(const InputOptions& options);

  [[nodiscard]] Input& input() noexcept { return input_; }
  [[nodiscard]] bool has_labels() const noexcept { return label_column_ || label_channel_; }
  /// The block's channels that are not the label.
  [[nodiscard]] const ChannelList& features() const noexcept { return features_; }
  /// The name of every column, for a message.
  [[nodiscard]] std::string name_columns() const;

  /// Empty if the frame has none.
  [[nodiscard]] std::string label_of(InputView block, const io::Extras& extras, std::size_t frame) const;

 private:
  Input input_;
  std::optional<std::size_t> label_column_;
  std::optional<std::size_t> label_channel_;
  ChannelList features_;
};

}  // namespace gaussline::cli
