#include "interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <stdexcept>

namespace gaussline::cli {
namespace {

std::atomic<int> caught_signal{0};
std::atomic<std::time_t> caught_at{0};

/// Without SA_RESTART, so that the signal also ends a wait on a pipe.
void handle_signal(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(number, &action, nullptr);
}

/// Ends any wait that began just after the interrupt.
void keep_waking(int /*number*/) { alarm(1); }

void note_signal(int number) {
  // Some senders, such as timeout(1), deliver one request twice at once.
  if (caught_signal.exchange(number) == 0) {
    caught_at = std::time(nullptr);
    handle_signal(SIGALRM, keep_waking);
    alarm(1);
  } else if (std::time(nullptr) - caught_at > 1) {
    pass_on_interrupt();
  }
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored already, as under nohup, stays so.
    if (std::signal(number, SIG_IGN) != SIG_IGN) handle_signal(number, note_signal);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() noexcept { return caught_signal != 0; }

void throw_if_interrupted() {
  if (interrupted()) throw std::runtime_error("interrupted; nothing was written");
}

void pass_on_interrupt() {
  if (!interrupted()) return;
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

}  // namespace gaussline::cli
