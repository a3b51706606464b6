#pragma once

#include <map>
#include <string_view>

namespace gaussline::live {

/// The texts in page/, by their paths within it.
extern const std::map<std::string_view, std::string_view> page_files;

}  // namespace gaussline::live
