// The sounds that the demo mixes. They are held in memory, and cut short if need be to keep that small.
#pragma once

#include <string>
#include <vector>

namespace gaussline::cli {

struct DemoSources {
  std::vector<std::string> names{};
  double rate_hz = 0;
  /// One source after another.
  std::vector<float> samples{};
  /// The files that were read.
  std::vector<std::string> files{};
};

[[nodiscard]] DemoSources scene_sources(double duration_s);

/// At equal power and the lowest of their rates, so that no source has a band to itself.
[[nodiscard]] DemoSources file_sources(const std::vector<std::string>& paths, double duration_s);

}  // namespace gaussline::cli
