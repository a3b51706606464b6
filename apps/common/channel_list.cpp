#include "channel_list.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <stdexcept>

namespace gaussline::cli {
namespace {

constexpr std::size_t kNamesInAMessage = 8;

/// Empty unless `item` is an index or a range below `count`.
ChannelList by_index(const std::string& item, std::size_t count) {
  const char* end = item.data() + item.size();
  std::size_t first = 0;
  std::from_chars_result parsed = std::from_chars(item.data(), end, first);
  std::size_t last = first;
  if (parsed.ec == std::errc{} && *parsed.ptr == '-') parsed = std::from_chars(parsed.ptr + 1, end, last);
  if (parsed.ec != std::errc{} || parsed.ptr != end || first > last || last >= count) return {};
  ChannelList range(last - first + 1);
  std::iota(range.begin(), range.end(), first);
  return range;
}

ChannelList by_name(const std::string& item, const std::vector<io::Channel>& channels) {
  ChannelList loose;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    const std::string& name = channels[index].name;
    if (name == item) return {index};
    const std::string unpadded = name.substr(0, name.find_last_not_of('.') + 1);
    if (fnmatch(item.c_str(), unpadded.c_str(), FNM_CASEFOLD) == 0) loose.push_back(index);
  }
  return loose;
}

}  // namespace

ChannelList find_channels(const std::vector<std::string>& items, const std::vector<io::Channel>& channels,
                          const std::string& option) {
  ChannelList found;
  for (const std::string& item : items) {
    ChannelList matches = by_index(item, channels.size());
    if (matches.empty()) matches = by_name(item, channels);
    if (matches.empty()) {
      throw std::invalid_argument(fmt::format("{}: there is no '{}'; choose from 0 to {}, or by name: {}",
                                              option, item, channels.size() - 1, name_some(channels)));
    }
    for (const std::size_t match : matches) {
      if (!lists(found, match)) found.push_back(match);
    }
  }
  return found;
}

ChannelList first_channels(std::size_t count) {
  ChannelList list(count);
  std::iota(list.begin(), list.end(), 0);
  return list;
}

bool lists(const ChannelList& list, std::size_t channel) {
  return std::ranges::find(list, channel) != list.end();
}

std::vector<io::Channel> pick(const std::vector<io::Channel>& channels, const ChannelList& list) {
  std::vector<io::Channel> picked;
  for (const std::size_t index : list) picked.push_back(channels[index]);
  return picked;
}

std::string name_some(const std::vector<io::Channel>& channels) {
  const std::size_t named = std::min(channels.size(), kNamesInAMessage);
  std::string text;
  for (std::size_t index = 0; index < named; ++index) text += (index == 0 ? "" : ", ") + channels[index].name;
  return named == channels.size() ? text : fmt::format("{} and {} more", text, channels.size() - named);
}

}  // namespace gaussline::cli
