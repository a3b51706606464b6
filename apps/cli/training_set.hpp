// The labelled frames of a recording, in memory.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "labelled_input.hpp"

namespace gaussline::cli {

struct TrainingSet {
  /// Frames without a label are left out. Throws, naming the cause, unless there is enough to learn from.
  TrainingSet(LabelledInput& input, const std::string& path, const std::string& label);

  std::vector<std::string> channel_names;
  /// Interleaved, as the input gives them.
  std::variant<std::vector<float>, std::vector<double>> samples;
  /// Sorted.
  std::vector<std::string> labels;
  /// Each frame's place in `labels`.
  std::vector<std::size_t> classes;
};

}  // namespace gaussline::cli
