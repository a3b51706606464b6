// Checking and storing labels and channel names.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/require.hpp"
#include "gaussline/density.hpp"
#include "state/archive.hpp"

namespace gaussline::joint {

inline void require_name(std::string_view name) {
  require_within("a name's length in bytes", name.size(), 0, kMaxLabelBytes);
}

inline void require_channel_names(const std::vector<std::string>& names, std::size_t channels) {
  require(names.empty() || names.size() == channels, "give a name for each channel, or none");
  std::ranges::for_each(names, require_name);
}

inline void serialize_names(Archive& archive, std::vector<std::string>& names) {
  archive.resize(names, kMaxMatrixChannels);
  for (std::string& name : names) archive.text(name, kMaxLabelBytes);
}

}  // namespace gaussline::joint
