#include <concurrentqueue/concurrentqueue.h>

#include <atomic>
#include <span>
#include <vector>

#include "gaussline/snapshots.hpp"

namespace gaussline {
namespace {

/// Looking at the released slots costs a callback several cache misses, so it is done only now and then.
constexpr std::size_t kSlotsBetweenReclaims = 32;

/// A slot's number. The queue guards the reuse of its cells with fences, which ThreadSanitizer cannot see.
/// Relaxed accesses compile to the same moves, and leave it able to judge everything else.
struct Ticket {
  explicit Ticket(std::size_t number = 0) noexcept {
    std::atomic_ref(slot).store(number, std::memory_order_relaxed);
  }
  Ticket(Ticket&& other) noexcept : Ticket(other.slot) {}
  Ticket& operator=(Ticket&& other) noexcept {
    slot = std::atomic_ref(other.slot).load(std::memory_order_relaxed);
    return *this;
  }

  std::size_t slot;
};

class TicketQueue {
 public:
  /// The queue reuses only whole blocks of cells, and the tickets in it may straddle one more at each end.
  explicit TicketQueue(std::size_t tickets)
      : queue_(tickets + 2 * Queue::BLOCK_SIZE, 1, 0), producer_(queue_) {}

  /// There is room for every ticket, so this cannot fail.
  void put(std::size_t slot) noexcept { queue_.try_enqueue(producer_, Ticket(slot)); }

  std::optional<std::size_t> take() noexcept {
    Ticket ticket;
    return queue_.try_dequeue_from_producer(producer_, ticket) ? std::optional(ticket.slot) : std::nullopt;
  }

  std::size_t take_all(std::span<Ticket> room) noexcept {
    return queue_.try_dequeue_bulk_from_producer(producer_, room.begin(), room.size());
  }

 private:
  using Queue = moodycamel::ConcurrentQueue<Ticket>;

  Queue queue_;
  moodycamel::ProducerToken producer_;
};

}  // namespace

struct SlotPool::Impl {
  explicit Impl(std::size_t size) : sent(size), released(size), stack(size), free(size) {
    for (std::size_t slot = 0; slot < size; ++slot) stack[slot].slot = slot;
  }

  TicketQueue sent;
  TicketQueue released;
  /// The first `free` are the sender's to use.
  std::vector<Ticket> stack;
  std::size_t free;
  std::size_t since_reclaim = 0;
};

SlotPool::SlotPool(std::size_t size) : impl_(std::make_unique<Impl>(size)) {}
SlotPool::~SlotPool() = default;

bool SlotPool::has_free(std::size_t slots) noexcept {
  Impl& self = *impl_;
  if (self.free < slots || self.since_reclaim >= kSlotsBetweenReclaims) {
    self.free += self.released.take_all(std::span(self.stack).subspan(self.free));
    self.since_reclaim = 0;
  }
  return self.free >= slots;
}

std::size_t SlotPool::acquire() noexcept {
  ++impl_->since_reclaim;
  return impl_->stack[--impl_->free].slot;
}

void SlotPool::send(std::size_t slot) noexcept { impl_->sent.put(slot); }
std::optional<std::size_t> SlotPool::receive() noexcept { return impl_->sent.take(); }
void SlotPool::release(std::size_t slot) noexcept { impl_->released.put(slot); }

}  // namespace gaussline
