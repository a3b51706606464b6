// Arithmetic on denormal numbers can be a hundred times slower, so stages read them as zero.
#pragma once

#include <cstdint>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace gaussline {

/// Holds for its scope, then gives the host its own mode back.
class FlushDenormals {
 public:
  FlushDenormals() noexcept : host_mode_(mode()) {
    if (must_change()) set_mode(host_mode_ | kFlushBits);
  }
  ~FlushDenormals() {
    if (must_change()) set_mode(host_mode_);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  [[nodiscard]] bool must_change() const noexcept { return (host_mode_ & kFlushBits) != kFlushBits; }

#if defined(__SSE__)
  static constexpr std::uint64_t kFlushBits = 0x8040;  // flush to zero, denormals are zero
  static std::uint64_t mode() noexcept { return _mm_getcsr(); }
  static void set_mode(std::uint64_t bits) noexcept { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kFlushBits = 1 << 24;
  static std::uint64_t mode() noexcept {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void set_mode(std::uint64_t bits) noexcept { asm volatile("msr fpcr, %0" : : "r"(bits) : "memory"); }
#else
  static constexpr std::uint64_t kFlushBits = 0;
  static std::uint64_t mode() noexcept { return 0; }
  static void set_mode(std::uint64_t /*bits*/) noexcept {}
#endif

  std::uint64_t host_mode_;
};

}  // namespace gaussline
