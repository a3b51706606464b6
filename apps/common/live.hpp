// `gaussline live`. Its sound and HTTP libraries take longer to load than many a job takes to run, so it is
// done by a second program, gaussline-live, built from apps/live.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "gaussline/separator.hpp"
#include "input.hpp"
#include "output.hpp"

namespace gaussline::cli {

/// In the order of Model.
inline const std::vector<std::string> model_names = {"linear", "homomorphic", "post-nonlinear"};

struct LiveOptions {
  /// Its channels and rate apply to a device too.
  InputOptions input{};
  std::string device{};
  bool radio = false;
  bool list_devices = false;
  std::optional<double> duration_s{};
  std::optional<std::size_t> block_frames{};
  std::optional<Model> model{};
  bool complex = false;
  std::size_t window_frames = 0;
  OutputOptions record{};
  OutputOptions output{};
  std::optional<std::size_t> play{};
  std::string play_device = "default";
  std::size_t port = 0;
  bool no_browser = false;
};

std::unique_ptr<Command> live_command();

/// In gaussline this starts gaussline-live, and there it does the work.
void run_live(const LiveOptions& options);

}  // namespace gaussline::cli
