#pragma once

#include <vector>

#include "channel_list.hpp"
#include "gaussline/io.hpp"
#include "gaussline/separator.hpp"

namespace gaussline::cli {

/// Says how far the separation can be trusted, and what each output looks like.
void summarise_separation(Separator& separator, const std::vector<io::Channel>& channels,
                          const ChannelList& removed);

}  // namespace gaussline::cli
