#include "model_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "common/console.hpp"

namespace gaussline::cli {

std::vector<std::string> names_of(const std::vector<io::Channel>& channels) {
  std::vector<std::string> names;
  names.reserve(channels.size());
  for (const io::Channel& channel : channels) names.push_back(channel.name);
  return names;
}

ChannelList match_columns(const std::vector<std::string>& wanted, std::size_t count,
                          const std::vector<io::Channel>& channels, bool by_place, const std::string& model,
                          const std::string& recording) {
  ChannelList places;
  std::vector<io::Channel> lacking;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(channels, name, &io::Channel::name);
    if (found == channels.end()) lacking.push_back({.name = name});
    places.push_back(found - channels.begin());
  }
  ChannelList others = first_channels(channels.size());
  std::erase_if(others, [&](std::size_t channel) { return lists(places, channel); });
  if (!wanted.empty() && lacking.empty()) {
    if (!others.empty())
      warn(fmt::format("left out, as not in {}: {}", model, name_some(pick(channels, others))));
    return places;
  }
  if ((by_place || wanted.empty()) && channels.size() == count) return first_channels(count);
  if (wanted.empty()) {
    throw std::runtime_error(fmt::format("{} has {}, but {} has {}", model, counted(count, "channel"),
                                         recording, channels.size()));
  }
  throw std::runtime_error(
      fmt::format("the columns differ: {} has {}, which {} lacks{}", model, name_some(lacking), recording,
                  others.empty() ? "" : "; it has " + name_some(pick(channels, others)) + " instead"));
}

}  // namespace gaussline::cli
