// Decides which of a table's columns are channels, and what its rate is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gaussline/io/description.hpp"
#include "io/table/layout.hpp"

namespace gaussline::io {

enum class ColumnUse {
  kChannel,
  kTime,
  kText,
  /// Nameless, and empty in the sampled rows.
  kSpacer,
};

struct Columns {
  std::vector<ColumnUse> uses;
  Description description;
  std::vector<std::string> warnings;
};

/// "time", "Timestamp (ms)", "date", "millis" and so on, with no other words.
bool names_time(std::string_view name);

/// The column named `text_column`, if any, is text whatever it holds.
Columns assign_columns(const Layout& layout, const std::string& text_column);

}  // namespace gaussline::io
