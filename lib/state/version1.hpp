// All that is known of format version 1, which was a stage's fields one after another with no tags.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gaussline {

/// Gives the same state in version 2, with any filter and offsets that the command appended, or that Python
/// wrapped it in. Throws StateError.
std::vector<std::byte> convert_version1(std::span<const std::byte> bytes);

}  // namespace gaussline
