// The Gaussianizer's fastest peer: a causal rolling mid-rank, then a probit table.
//
// Samples become 16-bit keys over a range that must be known in advance. A tree with a level for each
// hexadecimal digit counts the window's keys, and one vector add a level updates it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gaussline::test {

class WideTreeRank {
 public:
  /// The window, of at most 32767 frames, starts full of zeros.
  WideTreeRank(std::size_t window, float full_scale);

  void process(const float* in, float* out, std::size_t count);

 private:
  static constexpr std::size_t kChunk = 256;
  using Keys = std::array<std::uint32_t, kChunk>;
  using Lanes = std::uint16_t __attribute__((vector_size(32)));
  struct alignas(32) Node {
    Lanes counts{};
  };

  template <int kLevel>
  void slide(const Keys& entering, Keys& ranks, std::size_t count);

  float gain_;
  std::vector<std::uint32_t> ring_;
  std::size_t head_ = 0;
  /// At twice the count below, plus the count equal.
  std::vector<float> probits_;
  std::array<std::vector<Node>, 4> levels_;
  /// What one key with each digit adds to a node: in the upper levels, and in the last.
  std::array<std::array<Node, 16>, 2> steps_{};
};

}  // namespace gaussline::test
