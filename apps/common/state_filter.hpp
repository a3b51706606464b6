// The input does the filtering, since that comes before any resampling. So a stage has its filter only while
// it is in a file.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gaussline/stage.hpp"
#include "input.hpp"

namespace gaussline::cli {

struct FilterRules {
  /// Otherwise it is another recording, where the old filter's memory would be a click.
  bool same_stream = true;
  /// Otherwise another filter only draws a warning.
  bool must_match = true;
  /// Whether the stage's filter serves when the options give none.
  bool inherits = true;
};

/// Takes the filter from a loaded stage to an input whose channels have been matched. `origin` names the
/// file.
void hand_over_filter(Stage& stage, const std::string& origin, Input& input, const FilterRules& rules);

/// The stage's state, with the input's filter or, after resampling, the like one for the stage's rate.
[[nodiscard]] std::vector<std::byte> save_with_filter(Stage& stage, const Input& input);

}  // namespace gaussline::cli
