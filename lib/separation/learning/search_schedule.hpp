// When to search. At the start, and whenever a change is suspected, a round of searches runs on ever longer
// stretches. Once the longest finds nothing better, searches come ever more rarely, as a safety net.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "separation/plan.hpp"
#include "state/archive.hpp"

namespace gaussline {

/// Times are counts of the learning window's hops.
class SearchSchedule {
 public:
  explicit SearchSchedule(const Plan& plan) noexcept
      : shortest_(plan.shortest_search_hops), longest_(plan.longest_search_hops) {}

  [[nodiscard]] bool in_round() const noexcept { return rest_ == 0; }

  /// The round looks no further back than `since`.
  void start_round(std::uint64_t since) noexcept {
    since_ = next_ = since;
    rest_ = 0;
  }

  /// How many of the newest hops to search now; 0 to wait.
  [[nodiscard]] std::size_t due(std::uint64_t now) const noexcept {
    const std::size_t hops = std::min<std::uint64_t>(now - since_, longest_);
    return now >= next_ && hops >= shortest_ ? hops : 0;
  }

  /// A search of `hops` that ended at `end` has been judged. `settled` means that it left the matrix alone.
  void record(std::uint64_t end, std::size_t hops, bool settled) noexcept {
    const bool rests = settled && hops == longest_;
    rest_ = rests ? std::min(kLongestRestHops, 2 * std::max<std::uint64_t>(rest_, hops)) : 0;
    next_ = end + (rests ? rest_ : (hops + 1) / 2);
  }

  void serialize(Archive& archive) { archive(since_, next_, rest_); }

 private:
  static constexpr std::uint64_t kLongestRestHops = 4096;

  std::size_t shortest_;
  std::size_t longest_;
  std::uint64_t since_ = 0;
  std::uint64_t next_ = 0;
  std::uint64_t rest_ = 0;
};

}  // namespace gaussline
