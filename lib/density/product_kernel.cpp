#include "density/product_kernel.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/kernels.hpp"
#include "marginal/normal.hpp"

namespace gaussline::joint {
namespace {

constexpr std::size_t kMostProbes = 64;
/// Times Scott's rule.
constexpr std::array kSizeFactors{0.25F, 0.35F, 0.5F, 0.65F, 0.8F, 1.0F, 1.25F, 1.6F};
constexpr float kFarthestSquare = 1e30F;

}  // namespace

ProductKernel::ProductKernel(std::size_t channels, std::size_t capacity)
    : centres_(channels, capacity), sizes_(channels), work_(2, capacity) {}

void ProductKernel::fit(Rows<const float> x, std::size_t frames, const LayerOptions& options) noexcept {
  size_ = std::min(frames, centres_.columns());
  for (std::size_t c = 0; c < sizes_.size(); ++c) take_channel(c, {x[c], size_}, options);
  if (options.form != MapForm::kPaper) scale_sizes();
}

void ProductKernel::take_channel(std::size_t channel, std::span<const float> samples,
                                 const LayerOptions& options) noexcept {
  const Widths& widths = options.widths[channel];
  fit_marginal(samples, MapForm::kShrunk, widths, map_);
  const auto middle = static_cast<float>(invert(map_, 0));
  std::ranges::transform(samples, centres_[channel],
                         [&](float sample) { return std::isfinite(sample) ? sample : middle; });
  // From quantiles, so that a glitch does not widen every kernel.
  const double deviation = (invert(map_, 1.5) - invert(map_, -1.5)) / 3;
  const double scott = std::pow(static_cast<double>(size_), -1 / (static_cast<double>(sizes_.size()) + 4));
  const double size = std::max(
      options.form == MapForm::kPaper ? paper_kernel_size(samples) : scott * deviation, widths.least);
  sizes_[channel] = is_absent(map_) ? 0 : static_cast<float>(size);
}

void ProductKernel::scale_sizes() noexcept {
  const auto known = static_cast<float>(std::ranges::count_if(sizes_, [](float size) { return size > 0; }));
  std::array<float, kSizeFactors.size()> likelihoods{};
  const std::size_t probes = std::min(kMostProbes, size_);
  for (std::size_t k = 0; k < probes; ++k) {
    const std::size_t t = k * size_ / probes;
    find_exponents(centres_, t);
    // Its neighbours in time are held out with it.
    const std::size_t reach = size_ / (2 * kBlocks);
    std::fill(work_[0] + t - std::min(t, reach), work_[0] + std::min(size_, t + reach + 1), -kFarthestSquare);
    for (std::size_t f = 0; f < kSizeFactors.size(); ++f)
      likelihoods[f] += log_sum(1 / (kSizeFactors[f] * kSizeFactors[f])) - known * std::log(kSizeFactors[f]);
  }
  const float factor = kSizeFactors[std::ranges::max_element(likelihoods) - likelihoods.begin()];
  for (float& size : sizes_) size *= factor;
}

void ProductKernel::find_exponents(Rows<const float> x, std::size_t t) noexcept {
  float* const exponents = work_[0];
  std::fill_n(exponents, size_, 0.0F);
  for (std::size_t c = 0; c < sizes_.size(); ++c) {
    if (knows(c) && std::isfinite(x[c][t]))
      kernels().add_kernel_exponents(centres_[c], size_, x[c][t], 1 / sizes_[c], exponents);
  }
}

float ProductKernel::log_sum(float gain) noexcept {
  const Kernels& run = kernels();
  const std::size_t padded = round_up(size_, kPadding);
  const float* const exponents = work_[0];
  float* const terms = work_[1];
  for (std::size_t j = 0; j < size_; ++j) terms[j] = gain * exponents[j] / 2;
  const float largest = run.extent(terms, size_).most;
  // Halved, so that the sum is a dot product.
  run.decays(terms, largest, terms, size_);
  std::fill(terms + size_, terms + padded, 0.0F);
  return 2 * largest + std::log(run.dot(terms, terms, padded));
}

float ProductKernel::log_density(Rows<const float> x, std::size_t t) noexcept {
  find_exponents(x, t);
  double log_height = -std::log(static_cast<double>(size_));
  for (std::size_t c = 0; c < sizes_.size(); ++c) {
    if (knows(c) && std::isfinite(x[c][t])) log_height += normal_log_density(0) - std::log(sizes_[c]);
  }
  return log_sum(1) + static_cast<float>(log_height);
}

void ProductKernel::serialize(Archive& archive) {
  archive.within(size_, 0, centres_.columns());
  for (std::size_t c = 0; ready() && c < sizes_.size(); ++c) {
    std::span<float> centres = centres_.row(c).first(size_);
    archive(sizes_[c], centres);
  }
}

}  // namespace gaussline::joint
