// Each fuzz target defines `seeds` and `exercise`. A refusal is a pass; any other exception is a finding.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gaussline::fuzz {

/// Valid inputs, which are put in the corpus directory (the last argument) at the start.
std::vector<std::string> seeds();
void exercise(std::string_view bytes);

/// Writes a scratch file and returns its path.
std::string put_file(const std::string& name, std::string_view bytes);

/// Reads a recording and, given an extension, copies it to that format.
void replay(const std::string& path, const std::string& copy_extension = {});

}  // namespace gaussline::fuzz
