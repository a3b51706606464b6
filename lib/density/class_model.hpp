// One class's frames and its density, of whichever kind.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "density/learner.hpp"
#include "density/product_kernel.hpp"
#include "density/scorer.hpp"
#include "density/spread.hpp"
#include "gaussline/classifier.hpp"

namespace gaussline::joint {

class ClassModel {
 public:
  explicit ClassModel(const ClassifierConfig& config);

  void reset() noexcept;

  [[nodiscard]] std::uint64_t frames() const noexcept { return frames_; }
  /// Over all its frames, in or out of the window.
  [[nodiscard]] const Spread& spread(std::size_t channel) const noexcept { return spreads_[channel]; }
  [[nodiscard]] bool ready() const noexcept { return kernel_ ? kernel_->ready() : learner_.ready(); }
  [[nodiscard]] bool knows(std::size_t channel) const noexcept {
    return kernel_ ? kernel_->knows(channel) : !is_absent(learner_.layer().maps[channel]);
  }

  /// Keeps a frame. True if `advance` is then due.
  bool add(Rows<const float> x, std::size_t t) noexcept;
  void advance(const LayerOptions& options) noexcept;
  /// Refits at once.
  void catch_up(const LayerOptions& options) noexcept;

  /// Takes these frames, which stand for `frames` in all, and leaves them to `fit`.
  void add_all(const Batch& x, std::uint64_t frames) noexcept;
  void fit(const Batch& x, const LayerOptions& options, const ClassifierConfig& config);

  void score(Scorer& scorer, Rows<const float> x, std::size_t count, float* log_density) noexcept;

  void serialize(State& state);

 private:
  void refit(const LayerOptions& options, std::size_t budget) noexcept;

  std::uint64_t frames_ = 0;
  std::uint64_t refitted_at_ = 0;
  std::vector<Spread> spreads_;
  Learner learner_;
  std::optional<ProductKernel> kernel_;
  Mixture mixture_;
};

}  // namespace gaussline::joint
