#include <exception>
#include <new>
#include <stdexcept>

#include "commands.hpp"
#include "console.hpp"
#include "interrupt.hpp"

int main(int argc, char** argv) {
  namespace cli = gaussline::cli;
  constexpr int kFailed = 1;
  constexpr int kBadUsage = 2;
  int status = 0;
  cli::catch_interrupts();
  try {
    if (const auto command = cli::parse_command_line(cli::kCommands, argc, argv)) command->run();
  } catch (const std::invalid_argument& error) {
    cli::complain(error.what());
    status = kBadUsage;
  } catch (const std::bad_alloc&) {
    cli::complain("out of memory; try a smaller --window or fewer --channels");
    status = kFailed;
  } catch (const std::exception& error) {
    cli::complain(error.what());
    status = kFailed;
  }
  cli::pass_on_interrupt();
  return status;
}
