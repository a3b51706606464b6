#include "wide_tree_rank.hpp"

#include <algorithm>

#include "marginal/normal.hpp"

namespace gaussline::test {
namespace {

constexpr std::uint32_t kZeroKey = 32768;

}  // namespace

WideTreeRank::WideTreeRank(std::size_t window, float full_scale)
    : gain_(kZeroKey / full_scale), ring_(window, kZeroKey), probits_(2 * window + 1) {
  for (std::size_t rank = 0; rank < probits_.size(); ++rank) {
    probits_[rank] = static_cast<float>(normal_quantile((rank + 1.0) / (2.0 * window + 2)));
  }
  for (int digit = 0; digit < 16; ++digit) {
    for (int lane = digit + 1; lane < 16; ++lane) steps_[0][digit].counts[lane] = 2;
    steps_[1][digit] = steps_[0][digit];
    steps_[1][digit].counts[digit] = 1;
  }
  for (int level = 0; level < 4; ++level) {
    levels_[level].resize(std::size_t{1} << (4 * level));
    const std::uint32_t prefix = kZeroKey >> (12 - 4 * level);
    levels_[level][prefix >> 4].counts =
        steps_[level / 3][prefix & 15].counts * static_cast<std::uint16_t>(window);
  }
}

template <int kLevel>
void WideTreeRank::slide(const Keys& entering, Keys& ranks, std::size_t count) {
  Node* const nodes = levels_[kLevel].data();
  Node* const steps = steps_[kLevel / 3].data();
  const std::uint32_t* const leaving = ring_.data() + head_;
  Lanes root = nodes[0].counts;
  for (std::size_t t = 0; t < count; ++t) {
    const std::uint32_t in = entering[t] >> (12 - 4 * kLevel);
    const std::uint32_t out = leaving[t] >> (12 - 4 * kLevel);
    if constexpr (kLevel == 0) {  // the one root stays in a register
      ranks[t] = root[in];
      root += steps[in].counts - steps[out].counts;
    } else {
      ranks[t] += nodes[in >> 4].counts[in & 15];
      nodes[in >> 4].counts += steps[in & 15].counts;
      nodes[out >> 4].counts -= steps[out & 15].counts;
    }
  }
  if constexpr (kLevel == 0) nodes[0].counts = root;
}

void WideTreeRank::process(const float* in, float* out, std::size_t count) {
  Keys keys;
  Keys ranks;
  for (std::size_t size = 0; count > 0; in += size, out += size, count -= size) {
    size = std::min({count, kChunk, ring_.size() - head_});
    const float gain = gain_;
    for (std::size_t t = 0; t < size; ++t) {
      keys[t] = static_cast<int>(std::min(std::max(in[t] * gain + (kZeroKey + 0.5F), 0.0F), 65535.0F));
    }
    slide<0>(keys, ranks, size);
    slide<1>(keys, ranks, size);
    slide<2>(keys, ranks, size);
    slide<3>(keys, ranks, size);
    for (std::size_t t = 0; t < size; ++t) out[t] = probits_[ranks[t]];
    std::copy_n(keys.begin(), size, ring_.data() + head_);
    head_ = (head_ + size) % ring_.size();
  }
}

}  // namespace gaussline::test
