// Passing values from one thread to another without making either wait (target gaussline::stream).
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

namespace gaussline {

/// Lends the numbers 0 to size - 1 from one sending thread to one receiving thread, and back. Whoever holds a
/// number owns the memory that it stands for. Only the constructor allocates, and nothing locks or waits.
class SlotPool {
 public:
  explicit SlotPool(std::size_t size);
  SlotPool(const SlotPool&) = delete;
  SlotPool& operator=(const SlotPool&) = delete;
  ~SlotPool();

  // The sender's.
  [[nodiscard]] bool has_free(std::size_t slots) noexcept;
  /// One of the slots that `has_free` vouched for: the latest released, as the likeliest to be in the cache.
  std::size_t acquire() noexcept;
  void send(std::size_t slot) noexcept;

  // The receiver's.
  /// In the order sent.
  std::optional<std::size_t> receive() noexcept;
  void release(std::size_t slot) noexcept;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// The newest value that one thread has published, for one other thread to read.
template <class Value>
class Snapshots {
 public:
  /// Every slot starts as a copy of `initial`, so containers in it come with their room.
  explicit Snapshots(const Value& initial = {}) : slots_(kSlots), held_(slots_.acquire()) {
    values_.fill(initial);
  }

  /// Has `fill(Value&)` overwrite an old value. False, with nothing done, while the reader is behind.
  bool publish(const auto& fill) {
    if (!slots_.has_free(1)) return false;
    const std::size_t slot = slots_.acquire();
    fill(values_[slot]);
    slots_.send(slot);
    return true;
  }

  /// The reference holds until the next call.
  const Value& latest() noexcept {
    while (const auto slot = slots_.receive()) {
      slots_.release(held_);
      held_ = *slot;
    }
    return values_[held_];
  }

 private:
  static constexpr std::size_t kSlots = 4;

  SlotPool slots_;
  std::array<Value, kSlots> values_;
  std::size_t held_;
};

}  // namespace gaussline
