// Ctrl-C, and the like, as a request to finish early but tidily.
#pragma once

namespace gaussline::cli {

/// From now on SIGINT, SIGTERM and SIGHUP only set `interrupted`; another, seconds later, ends the process.
/// A closed pipe or a file size limit becomes a failed write.
void catch_interrupts();

[[nodiscard]] bool interrupted() noexcept;

/// For work that has nothing worth keeping yet.
void throw_if_interrupted();

/// Dies of the signal that was caught, if any, so that a shell loop around the command stops too.
void pass_on_interrupt();

}  // namespace gaussline::cli
