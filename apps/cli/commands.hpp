// Every subcommand, in the order of --help.
#pragma once

#include <array>
#include <memory>

#include "common/live.hpp"
#include "paper/paper.hpp"

namespace gaussline::cli {

std::unique_ptr<Command> separate_command();
std::unique_ptr<Command> gaussianize_command();
std::unique_ptr<Command> whiten_command();
std::unique_ptr<Command> score_command();
std::unique_ptr<Command> classify_command();
std::unique_ptr<Command> price_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> demo_command();

inline constexpr std::array kCommands = {
    separate_command, gaussianize_command, whiten_command, score_command, classify_command, price_command,
    convert_command,  info_command,        live_command,   demo_command,  paper_command,
};

}  // namespace gaussline::cli
