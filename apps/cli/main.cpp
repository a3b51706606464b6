#include "commands.hpp"

int main(int argc, char** argv) { return gaussline::cli::run_program(gaussline::cli::kCommands, argc, argv); }
