// Fits a layer to some frames: each channel's map, then eq. 5's correlation of the mapped frames.
//
// The correlation is shrunk toward the identity by Chen, Wiesel, Eldar and Hero's oracle-approximating rule,
// less and less once there are over five frames a channel. A pair's correlation is taken over the frames that
// hold both.
//
// It whitens by the Cholesky factor, not `PrincipalAxes`: a density needs full rank and only the determinant,
// where ICA must find the rank and drop the weak axes.
//
// The work is cut into slices: one channel, one block of frames, or the factorisation. None allocates.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "density/layer.hpp"
#include "density/marginal_fit.hpp"

namespace gaussline::joint {

struct LayerOptions {
  MapForm form = MapForm::kShrunk;
  /// Frames that mostly wander have shown only part of their range, so such a channel is widened.
  bool allow_for_wander = false;
  /// One for each channel, or none.
  std::span<const Widths> widths{};
};

class LayerFit {
 public:
  static constexpr std::size_t kAllAtOnce = std::numeric_limits<std::size_t>::max();

  explicit LayerFit(std::size_t channels);

  void start(std::size_t frames) noexcept;
  void stop() noexcept { start(0); }
  [[nodiscard]] bool running() const noexcept { return frames_ > 0; }
  [[nodiscard]] std::size_t maps_done() const noexcept { return std::min(slices_done_, channels_); }

  /// Does slices until about `budget` samples' worth of work is spent. True once `layer` is whole.
  bool advance(Rows<const float> x, const LayerOptions& options, Layer& layer, std::size_t budget) noexcept;

  void serialize(Archive& archive, std::size_t most_frames);

 private:
  void add_block(Rows<const float> x, std::size_t block, const Layer& layer) noexcept;
  void add_run(Rows<const float> x, std::size_t count, const Layer& layer) noexcept;
  void count_gaps(std::size_t channel, std::size_t count) noexcept;
  void standardise_maps(const LayerOptions& options, Layer& layer) noexcept;
  [[nodiscard]] double widening(std::size_t channel, double variance) const noexcept;
  void correlate() noexcept;
  [[nodiscard]] double oracle_shrinkage() const noexcept;
  void whiten(double shrinkage, Layer& layer) noexcept;

  struct Sums {
    double missing = 0;
    double log_slopes = 0;
    /// Of each block's sum squared over its length.
    double block_squares = 0;
    // Scratch.
    double before_block = 0;
    double mean = 0;
    double deviation = 1;

    void serialize(Archive& archive) { archive(missing, log_slopes, block_squares); }
  };

  std::size_t channels_;
  std::size_t frames_ = 0;
  std::size_t slices_done_ = 0;
  std::vector<Sums> sums_;
  /// Of y and a last row of ones. Only the lower triangle is read.
  Matrix<double> products_;
  /// [i][j] is the sum of y_j^2 over the frames that lack channel i.
  Matrix<double> unpaired_;
  // Scratch.
  Matrix<float> y_;
  Matrix<float> log_slopes_;
  Matrix<float> run_products_;
  Matrix<double> correlation_;
  Matrix<double> factor_;
};

/// The same all at once, and allocating.
Layer fit_layer(const Matrix<float>& x, const LayerOptions& options);

}  // namespace gaussline::joint
