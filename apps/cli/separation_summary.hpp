#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/channel_list.hpp"
#include "gaussline/io.hpp"
#include "gaussline/separator.hpp"

namespace gaussline::cli {

/// Says how far the separation can be trusted, and what each output looks like. `jumps` is given if a file
/// was taken stretch by stretch.
void summarise_separation(Separator& separator, const std::vector<io::Channel>& channels,
                          const ChannelList& removed,
                          const std::optional<std::vector<std::uint64_t>>& jumps = std::nullopt);

}  // namespace gaussline::cli
