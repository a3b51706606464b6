// Hands the newest of a series of values from one thread to others. The writer never waits.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

namespace gaussline {

template <class T>
class TripleBuffer {
 public:
  /// `make` gives each of the three, so that each can reserve its memory.
  explicit TripleBuffer(auto make) : slots_{make(), make(), make()} {}

  /// The writer's own. It holds an old value, all of which is to be overwritten before `publish`.
  T& draft() noexcept { return slots_[draft_]; }
  void publish() noexcept { draft_ = spare_.exchange(draft_ | kFresh) & ~kFresh; }

  /// Readers wait only for one another.
  T newest() {
    const std::scoped_lock lock(readers_);
    if ((spare_.load() & kFresh) != 0) read_ = spare_.exchange(read_) & ~kFresh;
    return slots_[read_];
  }

 private:
  static constexpr unsigned kFresh = 4;

  std::array<T, 3> slots_;
  unsigned draft_ = 0;
  std::atomic<unsigned> spare_ = 1;
  unsigned read_ = 2;
  std::mutex readers_;
};

}  // namespace gaussline
