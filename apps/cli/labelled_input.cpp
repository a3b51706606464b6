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

LabelledInput::LabelledInput(const InputOptions& options) : input_(options, Selection::kChosenAndRest) {
  const std::string& label = options.read.text_column;
  if (label.empty()) return;
  label_column_ = input_.description().find_column(label);
  const std::vector<io::Channel> recorded = pick(input_.description().channels, input_.natural_order());
  const auto named = std::ranges::find(recorded, label, &io::Channel::name);
  if (named == recorded.end()) return;
  label_place_ = named - recorded.begin();
  ChannelList features = first_channels(input_.working_channels());
  std::erase(features, label_channel());
  input_.rearrange(features);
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

}  // namespace gaussline::cli
