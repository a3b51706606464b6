#include "support/allocations.hpp"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define GAUSSLINE_SANITIZER_OWNS_MALLOC
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define GAUSSLINE_SANITIZER_OWNS_MALLOC
#endif
#endif

namespace gaussline::test {
namespace {

thread_local Allocations counted;

void count_allocation(std::size_t bytes) noexcept {
  ++counted.calls;
  counted.bytes += bytes;
}

}  // namespace

Allocations allocations_so_far() noexcept { return counted; }

}  // namespace gaussline::test

// NOLINTBEGIN(readability-identifier-naming): the C library and the sanitizers fix these names.
extern "C" {
#ifdef GAUSSLINE_SANITIZER_OWNS_MALLOC

void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t bytes) {
  gaussline::test::count_allocation(bytes);
}

#else

void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);

void* malloc(std::size_t bytes) noexcept {
  gaussline::test::count_allocation(bytes);
  return __libc_malloc(bytes);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  gaussline::test::count_allocation(count * size);
  return __libc_calloc(count, size);
}

void* realloc(void* memory, std::size_t bytes) noexcept {
  gaussline::test::count_allocation(bytes);
  return __libc_realloc(memory, bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  gaussline::test::count_allocation(bytes);
  return __libc_memalign(alignment, bytes);
}

#endif
}
// NOLINTEND(readability-identifier-naming)
