#include "labelled_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>

namespace gaussline::cli {
namespace {

std::optional<double> label_number(std::string_view label) {
  double number = 0;
  const auto [end, error] = std::from_chars(label.data(), label.data() + label.size(), number);
  return error == std::errc{} && end == label.data() + label.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

bool label_before(const std::string& a, const std::string& b) {
  const auto rank = [](const std::string& label) {
    const std::optional<double> number = label_number(label);
    return std::tuple<bool, double, const std::string&>(!number, number.value_or(0), label);
  };
  return rank(a) < rank(b);
}

std::string plain_label(std::string label) {
  const std::optional<double> number = label_number(label);
  if (!number) return label;
  if (std::isnan(*number)) return {};
  if (label.find('.') == std::string::npos || label.find_first_of("eE") != std::string::npos) return label;
  const std::size_t last = label.find_last_not_of('0');
  label.resize(label[last] == '.' ? last : last + 1);
  return label.empty() ? "0" : label;
}

LabelledInput::LabelledInput(const InputOptions& options)
    : input_(options, Selection::kChosenAndRest), features_(first_channels(input_.working_channels())) {
  const std::string& label = options.read.text_column;
  if (label.empty()) return;
  const std::vector<io::Channel>& channels = input_.description().channels;
  label_column_ = input_.description().find_column(label);
  const auto named = std::ranges::find(channels, label, &io::Channel::name);
  if (named != channels.end()) label_channel_ = named - channels.begin();
  std::erase(features_, label_channel_);
}

std::string LabelledInput::name_columns() const {
  std::vector<io::Channel> columns;
  for (const io::TextColumn& column : input_.description().text_columns) {
    if (!column.name.empty()) columns.push_back({.name = column.name});
  }
  const std::vector<io::Channel>& channels = input_.description().channels;
  columns.insert(columns.end(), channels.begin(), channels.end());
  return name_some(columns);
}

std::string LabelledInput::label_of(InputView block, const io::Extras& extras, std::size_t frame) const {
  return plain_label(label_column_ ? std::string(extras.cell(frame, *label_column_))
                                   : fmt::format("{}", block(frame, *label_channel_)));
}

}  // namespace gaussline::cli
