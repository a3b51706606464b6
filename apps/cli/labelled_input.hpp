// A recording in which one column, if it is there, gives each frame's class.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input.hpp"

namespace gaussline::cli {

/// Numbers in their order, then the other labels alphabetically.
[[nodiscard]] bool label_before(const std::string& a, const std::string& b);

class LabelledInput {
 public:
  /// `label` is a column's or a channel's name.
  LabelledInput(const InputOptions& options, const std::string& label);

  [[nodiscard]] Input& input() noexcept { return input_; }
  [[nodiscard]] bool has_labels() const noexcept { return label_column_ || label_channel_; }
  /// The block's channels that are not the label.
  [[nodiscard]] const ChannelList& features() const noexcept { return features_; }
  /// The name of every column, for a message.
  [[nodiscard]] std::string name_columns() const;

  /// Empty if the frame has none. 1 and 1.0 are one label.
  [[nodiscard]] std::string label_of(InputView block, const io::Extras& extras, std::size_t frame) const;

 private:
  Input input_;
  std::optional<std::size_t> label_column_;
  std::optional<std::size_t> label_channel_;
  ChannelList features_;
};

}  // namespace gaussline::cli
