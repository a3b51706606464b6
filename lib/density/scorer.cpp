#include "density/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/products.hpp"
#include "marginal/normal.hpp"

namespace gaussline::joint {

Scorer::Scorer(std::size_t channels)
    : y_(channels, kRun), log_slopes_(channels, kRun), z_(channels, kRun), filler_(channels) {}

bool Scorer::gaussianize(const Layer& layer, Rows<const float> x, std::size_t count) noexcept {
  const auto map_cells = kernels().map_cells;
  bool whole = true;
  for (std::size_t c = 0; c < layer.channels(); ++c)
    whole &= map_cells(layer.maps[c], x[c], count, y_[c], log_slopes_[c]) && !is_absent(layer.maps[c]);
  return whole;
}

void Scorer::whiten(const Layer& layer, std::size_t count, float* log_jacobian) noexcept {
  const Kernels& run = kernels();
  run.floats.multiply(z_, layer.whitening, y_, layer.channels(), layer.channels(), count);
  run.add_rows(log_slopes_, layer.channels(), count, layer.log_determinant, log_jacobian);
}

void Scorer::add_normal(std::size_t count, float constant, float* log_density) const noexcept {
  const auto peak = static_cast<float>(static_cast<double>(z_.rows()) * normal_log_density(0));
  kernels().add_normal_logs(z_, z_.rows(), count, constant + peak, log_density);
}

void Scorer::score(const Layer& layer, Rows<const float> x, std::size_t count, float* log_density) noexcept {
  any_gaps_ = !gaussianize(layer, x, count);
  if (any_gaps_) filler_.fill(layer, y_, log_slopes_, count);
  std::fill_n(log_density, count, 0.0F);
  whiten(layer, count, log_density);
  add_normal(count, 0, log_density);
  for (std::size_t t = 0; any_gaps_ && t < count; ++t) {
    const GapFiller::Gaps& gaps = filler_.of_frame(t);
    if (gaps.missing > 0)
      log_density[t] = gaps.missing == layer.channels() ? 0 : log_density[t] + gaps.correction;
  }
}

void Scorer::excess(const Layer& layer, const float* log_density, std::size_t count,
                    float* excess) const noexcept {
  const auto channels = static_cast<float>(layer.channels());
  const float usual =
      std::accumulate(layer.usual_log_slopes.begin(), layer.usual_log_slopes.end(),
                      layer.log_determinant + channels * static_cast<float>(normal_log_density(1)));
  for (std::size_t t = 0; t < count; ++t) excess[t] = usual - log_density[t];
  for (std::size_t t = 0; any_gaps_ && t < count; ++t) {
    const GapFiller::Gaps& gaps = filler_.of_frame(t);
    if (gaps.missing == 0) continue;
    const auto missing = static_cast<float>(gaps.missing);
    excess[t] = missing == channels ? std::numeric_limits<float>::quiet_NaN()
                                    : (excess[t] + gaps.correction + missing / 2) *
                                          std::sqrt(channels / (channels - missing));
  }
}

Matrix<float>& Scorer::blame(const Layer& layer, Rows<const float> x, std::size_t count) noexcept {
  products<float>().multiply(z_, layer.precision, y_, layer.channels(), layer.channels(), count);
  for (std::size_t c = 0; c < layer.channels(); ++c) {
    float* const pull = z_[c];
    const float* const log_slopes = log_slopes_[c];
    const float half_variance = 0.5F / layer.precision[c][c];
    const float usual = layer.usual_log_slopes[c] - 0.5F;
    for (std::size_t t = 0; t < count; ++t)
      pull[t] = std::min(pull[t] * half_variance * pull[t], 1e34F) + (usual - log_slopes[t]);
    for (std::size_t t = 0; any_gaps_ && t < count; ++t) {
      if (!std::isfinite(x[c][t]) || is_absent(layer.maps[c])) pull[t] = 0;
    }
  }
  return z_;
}

const Matrix<float>& Scorer::pass(const Layer& layer, Rows<const float> x, std::size_t count,
                                  float* log_jacobian) noexcept {
  gaussianize(layer, x, count);
  whiten(layer, count, log_jacobian);
  return z_;
}

void Scorer::score_flow(const Flow& flow, Rows<const float> x, std::size_t count,
                        float* log_density) noexcept {
  std::fill_n(log_density, count, 0.0F);
  for (const Layer& layer : flow.layers) x = pass(layer, x, count, log_density);
  add_normal(count, flow.log_weight, log_density);
}

void Scorer::score_whole(std::span<const Flow> mixture, Rows<const float> x, std::size_t count,
                         float* log_density) noexcept {
  score_flow(mixture.front(), x, count, log_density);
  for (std::size_t k = 1; k < mixture.size(); ++k) {
    score_flow(mixture[k], x, count, term_.data());
    kernels().add_in_logs(term_.data(), log_density, count);
  }
}

void Scorer::refine(const Mixture& mixture, Rows<const float> x, std::size_t count,
                    float* log_density) noexcept {
  score_whole(mixture, x, count, refined_.data());
  for (std::size_t t = 0; t < count; ++t) log_density[t] = has_gap(t) ? log_density[t] : refined_[t];
}

}  // namespace gaussline::joint
