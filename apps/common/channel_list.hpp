// Lists of channels as users type them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gaussline/io.hpp"

namespace gaussline::cli {

using ChannelList = std::vector<std::size_t>;

/// Each item is an index from 0, a range such as 2-5, a name, or a pattern such as EXG*. A name may differ in
/// case, or lack the dots that pad EDF labels. Keeps the order given, without repeats. Throws
/// std::invalid_argument, naming `option`, for an item that matches nothing.
[[nodiscard]] ChannelList find_channels(const std::vector<std::string>& items,
                                        const std::vector<io::Channel>& channels, const std::string& option);

/// 0, 1, ... count - 1.
[[nodiscard]] ChannelList first_channels(std::size_t count);

[[nodiscard]] bool lists(const ChannelList& list, std::size_t channel);

[[nodiscard]] std::vector<io::Channel> pick(const std::vector<io::Channel>& channels,
                                            const ChannelList& list);

/// The first few names, for a message.
[[nodiscard]] std::string name_some(const std::vector<io::Channel>& channels);

}  // namespace gaussline::cli
