// Finds a model's channels in a recording.
#pragma once

#include <string>
#include <vector>

#include "common/channel_list.hpp"

namespace gaussline::cli {

[[nodiscard]] std::vector<std::string> names_of(const std::vector<io::Channel>& channels);

/// The place among `channels` of each of the model's, by name and in any order. With `by_place`, or if the
/// model has no names, as many channels under other names are taken in the order given. `model` and
/// `recording` name the two in the message for a mismatch.
[[nodiscard]] ChannelList match_columns(const std::vector<std::string>& wanted, std::size_t count,
                                        const std::vector<io::Channel>& channels, bool by_place,
                                        const std::string& model, const std::string& recording);

}  // namespace gaussline::cli
