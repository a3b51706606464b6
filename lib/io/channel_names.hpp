// What a channel's or column's name says about it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gaussline/io/description.hpp"

namespace gaussline::io {

/// The runs of letters outside brackets, in lower case: "elapsedTime_2 (s)" gives "elapsed" and "time".
std::vector<std::string> words_of(std::string_view name);

/// "N" for "Force (N)" or "Force [N]"; otherwise empty.
std::string_view bracketed_unit(std::string_view name);

/// A status word, trigger or marker.
bool names_event_codes(std::string_view name);
/// A sample or packet counter.
bool names_counter(std::string_view name);

/// Makes names and units printable, names the nameless "ch0", "ch1"..., and numbers repeats "x-2", "x-3"...
void tidy_names(Description& description);

}  // namespace gaussline::io
