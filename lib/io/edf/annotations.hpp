// EDF+'s time-stamped annotation lists: +onset [21 duration] 20 text 20 [text 20 ...] 0.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gaussline/io/description.hpp"

namespace gaussline::io {

struct AnnotationLists {
  /// The onset of a first list whose first text is empty, which is how a record tells its own time.
  std::optional<double> record_start_s;
  /// Their onsets count from the header's start time.
  std::vector<Annotation> annotations;
  std::size_t malformed = 0;
};

/// One annotation signal's bytes in one record.
AnnotationLists parse_annotation_lists(std::string_view bytes);

/// With an empty text, this is a record's time stamp.
std::string format_annotation_list(const Annotation& annotation);

}  // namespace gaussline::io
