#include <array>

#include "common/live.hpp"

int main(int argc, char** argv) {
  return gaussline::cli::run_program(std::array{gaussline::cli::live_command}, argc, argv);
}
