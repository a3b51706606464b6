// Lets one thread save an effect while another runs it, without making that one wait or allocate.
//
// Two like effects are run in step: one is heard, and the spare is there to be saved. If the stream moves on
// while the spare is out, the heard one is afterwards swapped for a copy of what was saved. So they are in
// step again, and all that is lost is what those few frames taught.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <utility>
#include <vector>

namespace gaussline::lv2 {

template <class Effect>
class Twins {
 public:
  explicit Twins(double rate_hz) : rate_hz_(rate_hz) { start({}); }

  /// From a saved state, or afresh if it is empty. Nothing changes if it throws. No other call may overlap
  /// it.
  void start(std::span<const std::byte> state) {
    auto heard = made_from(state);
    spare_ = made_from(state);
    heard_ = std::move(heard);
    behind_ = false;
  }

  /// Calls `work(Effect& heard, Effect* spare)`, with no spare while it is being saved.
  void run(const auto& work) {
    unsigned idle = 0;
    if (!users_.compare_exchange_strong(idle, kRunner)) {
      behind_ = true;
      return work(*heard_, nullptr);
    }
    if (std::exchange(behind_, false) && copy_) std::swap(heard_, copy_);
    work(*heard_, spare_.get());
    users_ &= ~kRunner;
  }

  std::vector<std::byte> save() {
    const std::scoped_lock one_at_a_time(saving_);
    const Loan loan(users_);
    copy_.reset();
    std::vector<std::byte> state = spare_->stage().save();
    copy_ = made_from(state);
    return state;
  }

 private:
  static constexpr unsigned kRunner = 1;
  static constexpr unsigned kSaver = 2;

  /// Keeps the runner from the spare and the copy, once its block is done.
  struct Loan {
    explicit Loan(std::atomic<unsigned>& all) : users(all) {
      users |= kSaver;
      while (users != kSaver) std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { users = 0; }

    std::atomic<unsigned>& users;
  };

  [[nodiscard]] std::unique_ptr<Effect> made_from(std::span<const std::byte> state) const {
    auto effect = std::make_unique<Effect>(rate_hz_);
    if (!state.empty()) effect->load(state);
    return effect;
  }

  double rate_hz_;
  std::unique_ptr<Effect> heard_;
  std::unique_ptr<Effect> spare_;
  std::unique_ptr<Effect> copy_;
  /// The spare has missed some frames.
  bool behind_ = false;
  std::atomic<unsigned> users_ = 0;
  std::mutex saving_;
};

}  // namespace gaussline::lv2
