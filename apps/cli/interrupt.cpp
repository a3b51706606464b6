#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>
#include <stdexcept>

namespace gaussline::cli {
namespace {

std::atomic<int> caught_signal{0};
std::atomic<std::time_t> caught_at{0};

void note_signal(int number) {
  // Some senders, such as timeout(1), deliver one request twice at once.
  if (caught_signal.exchange(number) == 0) {
    caught_at = std::time(nullptr);
  } else if (std::time(nullptr) - caught_at > 1) {
    pass_on_interrupt();
  }
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = note_signal;
    action.sa_flags = 0;  // Without SA_RESTART, a wait on a pipe ends too.
    sigaction(number, &action, nullptr);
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
