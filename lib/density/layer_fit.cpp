#include "density/layer_fit.hpp"

#include <algorithm>
#include <cmath>

#include "base/cholesky.hpp"
#include "kernels/products.hpp"

namespace gaussline::joint {
namespace {

/// What a map costs besides its samples, in samples.
constexpr std::size_t kMapWork = 4000;
/// One wild frame must not set the correlation.
constexpr float kFarthestY = 8;
/// A channel that comes out narrower than this is mostly ties, or was given a floor, and is not stretched.
constexpr double kNarrowestStretched = 0.7;
/// Bounds the condition number, so that floats can hold the precision matrix.
constexpr double kLeastShrinkage = 1e-5;
/// A straight ramp's variance about its mean grows 13 times if it goes on for as long again.
constexpr double kWidestVarianceRatio = 16;

}  // namespace

LayerFit::LayerFit(std::size_t channels)
    : channels_(channels),
      sums_(channels),
      products_(channels + 1, channels + 1),
      unpaired_(channels, channels),
      y_(channels + 1, kRun),
      log_slopes_(channels, kRun),
      run_products_(channels + 1, channels + 1),
      correlation_(channels, channels),
      factor_(channels, channels) {}

void LayerFit::start(std::size_t frames) noexcept {
  frames_ = frames;
  slices_done_ = 0;
  std::ranges::fill(sums_, Sums{});
  products_.clear();
  unpaired_.clear();
}

bool LayerFit::advance(Rows<const float> x, const LayerOptions& options, Layer& layer,
                       std::size_t budget) noexcept {
  for (std::size_t work = 0; work < budget; ++slices_done_) {
    if (slices_done_ < channels_) {
      const std::size_t c = slices_done_;
      fit_marginal({x[c], frames_}, options.form, options.widths.empty() ? Widths{} : options.widths[c],
                   layer.maps[c]);
      work += frames_ + kMapWork;
    } else if (slices_done_ < channels_ + kBlocks) {
      add_block(x, slices_done_ - channels_, layer);
      work += frames_ / kBlocks * channels_ * (32 + channels_) / 64;
    } else {
      standardise_maps(options, layer);
      correlate();
      whiten(options.form == MapForm::kPaper ? 0 : oracle_shrinkage(), layer);
      stop();
      return true;
    }
  }
  return false;
}

void LayerFit::add_block(Rows<const float> x, std::size_t block, const Layer& layer) noexcept {
  const std::size_t first = block_start(block, frames_);
  const std::size_t end = block_start(block + 1, frames_);
  if (first == end) return;
  const double* const totals = products_[channels_];
  for (std::size_t c = 0; c < channels_; ++c) sums_[c].before_block = totals[c];
  for (std::size_t t = first; t < end; t += kRun)
    add_run({x.data + t, x.stride}, std::min(kRun, end - t), layer);
  for (std::size_t c = 0; c < channels_; ++c) {
    const double sum = totals[c] - sums_[c].before_block;
    sums_[c].block_squares += sum * sum / static_cast<double>(end - first);
  }
}

void LayerFit::add_run(Rows<const float> x, std::size_t count, const Layer& layer) noexcept {
  const std::size_t padded = round_up(count, kPadding);
  float* const ones = y_[channels_];
  std::fill(std::fill_n(ones, count, 1.0F), ones + padded, 0.0F);
  for (std::size_t c = 0; c < channels_; ++c) {
    float* const y = y_[c];
    kernels().map_cells(layer.maps[c], x[c], count, y, log_slopes_[c]);
    for (std::size_t t = 0; t < count; ++t) y[t] = std::min(kFarthestY, std::max(-kFarthestY, y[t]));
    std::fill(y + count, y + padded, 0.0F);
    std::fill(log_slopes_[c] + count, log_slopes_[c] + padded, 0.0F);
  }
  for (std::size_t c = 0; c < channels_; ++c) {
    float sum = kernels().dot(log_slopes_[c], ones, padded);
    if (std::isnan(sum)) {
      count_gaps(c, count);
      sum = kernels().dot(log_slopes_[c], ones, padded);
    }
    sums_[c].log_slopes += sum;
  }
  run_products_.clear();
  products<float>().add_dots(run_products_, y_, y_, channels_ + 1, count, channels_ + 1, true);
  for (std::size_t i = 0; i <= channels_; ++i) {
    for (std::size_t j = 0; j <= i; ++j) products_[i][j] += run_products_[i][j];
  }
}

void LayerFit::count_gaps(std::size_t channel, std::size_t count) noexcept {
  for (std::size_t t = 0; t < count; ++t) {
    if (!std::isnan(log_slopes_[channel][t])) continue;
    log_slopes_[channel][t] = 0;
    ++sums_[channel].missing;
    for (std::size_t j = 0; j < channels_; ++j) unpaired_[channel][j] += y_[j][t] * y_[j][t];
  }
}

void LayerFit::standardise_maps(const LayerOptions& options, Layer& layer) noexcept {
  for (std::size_t c = 0; c < channels_; ++c) {
    Sums& sums = sums_[c];
    const double present = std::max(static_cast<double>(frames_) - sums.missing, 1.0);
    sums.mean = products_[channels_][c] / present;
    const double variance = std::max(products_[c][c] / present - sums.mean * sums.mean, 0.0);
    sums.deviation = std::sqrt(variance);
    double scale = 1;
    if (sums.deviation >= kNarrowestStretched)
      scale = sums.deviation * (options.allow_for_wander ? widening(c, variance) : 1);
    standardise(layer.maps[c], sums.mean, scale);
    layer.usual_log_slopes[c] = static_cast<float>(sums.log_slopes / present - std::log(scale));
  }
}

double LayerFit::widening(std::size_t channel, double variance) const noexcept {
  const Sums& sums = sums_[channel];
  const double present = static_cast<double>(frames_) - sums.missing;
  const double by_chance = kBlocks / present;
  if (by_chance > 0.25) return 1;
  // The share of the variance that lies between the blocks.
  const double between = (sums.block_squares / present - sums.mean * sums.mean) / variance;
  const double wander = std::clamp((between - by_chance) / (1 - by_chance), 0.0, 1.0);
  return 1 / std::sqrt(std::max(1 - wander * wander, 1 / kWidestVarianceRatio));
}

void LayerFit::correlate() noexcept {
  const auto frames = static_cast<double>(frames_);
  correlation_.fill([&](std::size_t i, std::size_t j) {
    if (j >= i) return 0.0;
    const double paired = (frames - sums_[i].missing) * (frames - sums_[j].missing) / frames;
    const auto squares = [&](std::size_t own, std::size_t other) {
      const Sums& sums = sums_[own];
      const double seen = products_[own][own] - unpaired_[other][own] - paired * sums.mean * sums.mean;
      return sums.deviation >= kNarrowestStretched ? seen : std::max(seen, paired);
    };
    const double scale = std::sqrt(squares(i, j) * squares(j, i));
    const double product = products_[i][j] - paired * sums_[i].mean * sums_[j].mean;
    return scale > 1 ? std::clamp(product / scale, -1.0, 1.0) : 0.0;
  });
}

double LayerFit::oracle_shrinkage() const noexcept {
  double off_diagonal = 0;
  for (std::size_t i = 0; i < channels_; ++i) {
    for (std::size_t j = 0; j < i; ++j) off_diagonal += 2 * correlation_[i][j] * correlation_[i][j];
  }
  if (off_diagonal == 0) return 1;
  const auto d = static_cast<double>(channels_);
  const auto n = static_cast<double>(frames_);
  const double oracle = ((1 - 2 / d) * (d + off_diagonal) + d * d) / ((n + 1 - 2 / d) * off_diagonal);
  // The rule minimises squared error, which is blind to how much it blurs the narrowest directions.
  return std::min(oracle, 1.0) * std::min(5 * d / n, 1.0);
}

void LayerFit::whiten(double shrinkage, Layer& layer) noexcept {
  const auto factor_with = [this](double share) {
    factor_.fill([&](std::size_t i, std::size_t j) {
      return i == j ? 1 : std::max(1 - share, 0.0) * correlation_[i][j];
    });
    return factor_positive(factor_, channels_) || !(share < 1);
  };
  // Correlations from different frames need not make a positive matrix, so leave room below those that do.
  shrinkage = std::max(kLeastShrinkage, shrinkage);
  const bool gaps = std::ranges::any_of(sums_, [](const Sums& sums) { return sums.missing > 0; });
  while (!factor_with(gaps ? shrinkage / 2 : shrinkage)) shrinkage *= 2;
  if (gaps) factor_with(shrinkage);

  Matrix<double>& transposed = correlation_;  // of the factor's inverse
  transposed.clear();
  double log_determinant = 0;
  for (std::size_t j = 0; j < channels_; ++j) {
    double* const column = transposed[j];
    column[j] = 1 / factor_[j][j];
    log_determinant += std::log(column[j]);
    for (std::size_t i = j + 1; i < channels_; ++i)
      column[i] = -std::transform_reduce(column + j, column + i, factor_[i] + j, 0.0) / factor_[i][i];
  }
  layer.log_determinant = static_cast<float>(log_determinant);
  layer.whitening.fill([&](std::size_t i, std::size_t j) { return transposed[j][i]; });
  dots(factor_, transposed, transposed);
  layer.precision.fill([&](std::size_t i, std::size_t j) { return factor_[i][j]; });
}

void LayerFit::serialize(Archive& archive, std::size_t most_frames) {
  archive.within(frames_, 0, most_frames);
  if (running()) archive(slices_done_, sums_, products_, unpaired_);
}

Layer fit_layer(const Matrix<float>& x, const LayerOptions& options) {
  Layer layer(x.rows());
  LayerFit fit(x.rows());
  fit.start(x.columns());
  fit.advance(x, options, layer, LayerFit::kAllAtOnce);
  return layer;
}

}  // namespace gaussline::joint
