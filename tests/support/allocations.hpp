// Counts calls to malloc and its kin, which also catches operator new and Eigen.
// Link gaussline_count_allocations.
#pragma once

#include <cstddef>

namespace gaussline::test {

struct Allocations {
  std::size_t calls = 0;
  std::size_t bytes = 0;
};

/// By this thread, since it started.
Allocations allocations_so_far() noexcept;

Allocations allocations_in(auto action) {
  const Allocations before = allocations_so_far();
  action();
  const Allocations after = allocations_so_far();
  return {after.calls - before.calls, after.bytes - before.bytes};
}

}  // namespace gaussline::test
