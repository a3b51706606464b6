// Finds a stage's channels in a recording.
#pragma once

#include <string>
#include <vector>

#include "gaussline/stage.hpp"
#include "input.hpp"

namespace gaussline::cli {

[[nodiscard]] std::vector<std::string> names_of(const std::vector<io::Channel>& channels);

/// Of the working channels, for a new stage. None if the reader made them all up, unless they record
/// which channels were chosen.
[[nodiscard]] std::vector<std::string> names_to_save(const Input& input);

/// Has the input work on the stage's channels, in the stage's order. They are found by name. Failing that, as
/// many go by place if either side has no names, or --channels lists them. `origin` names the stage's file.
void match_channels(const Stage& stage, const std::string& origin, Input& input);

}  // namespace gaussline::cli
