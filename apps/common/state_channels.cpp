#include "state_channels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "console.hpp"

namespace gaussline::cli {
namespace {

/// For a message: those of `names` that are not among `others`.
std::string names_beyond(const std::vector<std::string>& names, const std::vector<std::string>& others) {
  std::vector<io::Channel> beyond;
  for (const std::string& name : names) {
    if (std::ranges::find(others, name) == others.end()) beyond.push_back({.name = name});
  }
  return name_some(beyond);
}

bool nameless(const Input& input) { return std::ranges::all_of(input.working(), &io::Channel::nameless); }

}  // namespace

std::vector<std::string> names_of(const std::vector<io::Channel>& channels) {
  std::vector<std::string> names;
  names.reserve(channels.size());
  for (const io::Channel& channel : channels) names.push_back(channel.name.substr(0, kMaxLabelBytes));
  return names;
}

std::vector<std::string> names_to_save(const Input& input) {
  const bool chosen = !input.options().channels.empty() || !input.options().excluded.empty();
  return nameless(input) && !chosen ? std::vector<std::string>() : names_of(input.working());
}

void match_channels(const Stage& stage, const std::string& origin, Input& input) {
  const std::vector<std::string>& wanted = stage.channel_names();
  const std::vector<std::string> names = names_of(input.working());
  const std::string others = names_beyond(names, wanted);
  ChannelList places;
  try {
    places = stage.find_channels(names);
  } catch (const std::invalid_argument&) {
    const bool by_place = wanted.empty() || nameless(input);
    if (names.size() == stage.input_channels() && (by_place || !input.options().channels.empty())) return;
    if (by_place) {
      throw std::invalid_argument(fmt::format("{} has {}, but {} has {}; see --channels", origin,
                                              counted(stage.input_channels(), "channel"),
                                              input.options().path, names.size()));
    }
    throw std::runtime_error(fmt::format("the columns differ: {} has {}, which {} lacks{}", origin,
                                         names_beyond(wanted, names), input.options().path,
                                         others.empty() ? "" : "; it has " + others + " instead"));
  }
  if (places.size() < names.size()) warn(fmt::format("not used, as not in {}: {}", origin, others));
  input.rearrange(places);
}

}  // namespace gaussline::cli
