// The product-kernel Parzen density (eq. 7): f(x) = mean over frames j of the product of N(x_c - x_jc; 0,
// h_c^2).
//
// Each h_c is the channel's deviation times one factor, which is chosen on held-out frames. Eq. 10, a channel
// at a time, gives kernels far too narrow for many channels. Cost: O(channels x frames) a frame.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "density/layer_fit.hpp"
#include "state/archive.hpp"

namespace gaussline::joint {

inline constexpr std::size_t kMostKernels = 4096;

class ProductKernel {
 public:
  ProductKernel(std::size_t channels, std::size_t capacity);

  void reset() noexcept { size_ = 0; }
  [[nodiscard]] bool ready() const noexcept { return size_ > 0; }
  [[nodiscard]] bool knows(std::size_t channel) const noexcept { return sizes_[channel] > 0; }

  /// It does not allocate. A missing sample is read as its channel's median.
  void fit(Rows<const float> x, std::size_t frames, const LayerOptions& options) noexcept;
  /// On the channels that frame t has.
  float log_density(Rows<const float> x, std::size_t t) noexcept;

  void serialize(Archive& archive);

 private:
  void take_channel(std::size_t channel, std::span<const float> samples,
                    const LayerOptions& options) noexcept;
  void scale_sizes() noexcept;
  /// Leaves each kernel's exponent at the frame in the first row of `work_`.
  void find_exponents(Rows<const float> x, std::size_t t) noexcept;
  /// log of the sum of exp(gain x exponent).
  float log_sum(float gain) noexcept;

  Matrix<float> centres_;
  std::size_t size_ = 0;
  /// 0 for a channel that tells nothing.
  std::vector<float> sizes_;
  // Scratch.
  Matrix<float> work_;
  CellMap map_;
};

}  // namespace gaussline::joint
