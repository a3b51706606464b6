#include <exception>
#include <new>
#include <stdexcept>

#include "command.hpp"
#include "console.hpp"
#include "interrupt.hpp"

namespace gaussline::cli {

int run_program(std::span<const CommandFactory> factories, int argc, char** argv) {
  constexpr int kFailed = 1;
  constexpr int kBadUsage = 2;
  int status = 0;
  catch_interrupts();
  try {
    if (const auto command = parse_command_line(factories, argc, argv)) command->run();
  } catch (const std::invalid_argument& error) {
    complain(error.what());
    status = kBadUsage;
  } catch (const std::bad_alloc&) {
    complain("out of memory; try a smaller --window or fewer --channels");
    status = kFailed;
  } catch (const std::exception& error) {
    complain(error.what());
    status = kFailed;
  }
  pass_on_interrupt();
  return status;
}

}  // namespace gaussline::cli
