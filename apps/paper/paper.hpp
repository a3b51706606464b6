// `gaussline paper`: the two papers' experiments.
#pragma once

#include <memory>

#include "common/command.hpp"

namespace gaussline::cli {

std::unique_ptr<Command> paper_command();

}  // namespace gaussline::cli
