#include "tables/column_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/dice.hpp"
#include "gaussline/gaussianizer.hpp"
#include "kernels/flush_denormals.hpp"
#include "kernels/kernels.hpp"
#include "marginal/normal.hpp"
#include "marginal/parzen.hpp"
#include "tables/columns.hpp"

namespace gaussline::tables {
namespace {

constexpr std::size_t kMostQuantiles = 16384;
constexpr std::size_t kMostLayers = 16;
/// A narrow cluster has to be widened for several layers before its ranks begin to show.
constexpr std::size_t kMostIdleLayers = 6;
/// In 1 / sqrt(rows). A sample's own ranks are off by 0.4 of that, in root mean square.
constexpr double kCloseEnough = 0.2;
constexpr double kFinestMisfit = 2e-4;
constexpr std::size_t kRanksChecked = 256;
constexpr float kFarthestSample = 1e30F;

/// A stream must not come sorted, so this shuffles the values.
Marginal marginal_of(std::span<const float> sorted) {
  const std::size_t size = sorted.size();
  std::vector<float> stream(size);
  for (std::size_t t = 0; t < size; ++t) {
    const auto place = static_cast<std::size_t>(dice(0, t) * static_cast<double>(t + 1));
    stream[t] = stream[place];
    stream[place] = sorted[t];
  }
  Gaussianizer stage({.window_frames = std::max(size, kMinWindowFrames)});
  stage.process(planar(stream, 1), planar(stream, 1));
  stage.freeze();
  return stage.marginal(0);
}

/// `values` has kPadding to spare.
void map_in_place(const Marginal& layer, float* values, std::size_t count) noexcept {
  const FlushDenormals flush;
  Tally unused{};
  kernels().map(layer.grid, layer.spline, values, count, values, 1, unused);
}

/// The root-mean-square distance from Phi(y) to the middle of the ranks that its value holds.
double misfit_of(std::span<const double> sorted, const float* y) {
  const std::size_t checked = std::min(sorted.size(), kRanksChecked);
  double sum = 0;
  for (std::size_t k = 0; k < checked; ++k) {
    const std::size_t i = (2 * k + 1) * sorted.size() / (2 * checked);
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), sorted[i]);
    const auto rank = static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) / 2;
    const double error = normal_cdf(y[i]) - rank / static_cast<double>(sorted.size());
    sum += error * error;
  }
  return std::sqrt(sum / static_cast<double>(checked));
}

}  // namespace

void ColumnMap::learn(std::span<const double> sorted) {
  if (sorted.empty()) return;
  least_ = seen_ > 0 ? std::min(least_, sorted.front()) : sorted.front();
  most_ = seen_ > 0 ? std::max(most_, sorted.back()) : sorted.back();
  summarise(sorted);
  fit();
}

void ColumnMap::summarise(std::span<const double> sorted) {
  const std::size_t total = seen_ + sorted.size();
  const double old_weight =
      static_cast<double>(seen_) / std::max(static_cast<double>(quantiles_.size()), 1.0);
  std::vector<double> merged(std::min(total, kMostQuantiles));
  const double spacing = static_cast<double>(total) / static_cast<double>(merged.size());
  // Were the ranks always taken mid-step, a batch lighter than a step would never count.
  const double phase = std::fmod(0.5 + static_cast<double>(seen_) * std::numbers::phi, 1.0);
  std::size_t old = 0;
  std::size_t fresh = 0;
  double value = 0;
  for (std::size_t k = 0; k < merged.size(); ++k) {
    const double rank = (static_cast<double>(k) + phase) * spacing;
    while (static_cast<double>(old) * old_weight + static_cast<double>(fresh) <= rank &&
           old + fresh < quantiles_.size() + sorted.size()) {
      const bool old_next =
          fresh == sorted.size() || (old < quantiles_.size() && quantiles_[old] < sorted[fresh]);
      value = old_next ? quantiles_[old++] : sorted[fresh++];
    }
    merged[k] = value;
  }
  quantiles_ = std::move(merged);
  seen_ = total;
}

void ColumnMap::fit() {
  const std::size_t size = quantiles_.size();
  offset_ = quantiles_[size / 2];
  double spread = quantiles_[3 * size / 4] - quantiles_[size / 4];
  if (spread == 0) spread = quantiles_.back() - quantiles_.front();
  scale_ = 1 / std::clamp(spread, 1e-300, 1e300);
  layers_.clear();
  if (spread == 0) return;

  std::vector<float> y(size + kPadding);
  read_column<double>(planar(quantiles_, 1), 0, offset_, scale_, y.data());
  for (float& value : y) value = std::clamp(value, -kFarthestSample, kFarthestSample);
  const double wanted = std::max(kCloseEnough / std::sqrt(static_cast<double>(seen_)), kFinestMisfit);
  double best = std::numeric_limits<double>::infinity();
  std::size_t kept = 0;
  // Ties leave a misfit that no layer takes out, so it also stops once several in a row have done little.
  while (best > wanted && layers_.size() < std::min(kMostLayers, kept + kMostIdleLayers)) {
    layers_.push_back(marginal_of(std::span(y).first(size)));
    map_in_place(layers_.back(), y.data(), size);
    const double misfit = misfit_of(quantiles_, y.data());
    if (misfit > 0.9 * best) continue;
    best = misfit;
    kept = layers_.size();
  }
  layers_.resize(kept);
}

template <class Sample>
void ColumnMap::forward(FrameView<const Sample> in, FrameView<Sample> out,
                        std::size_t column) const noexcept {
  std::array<float, kMappedRows> x;
  std::array<float, kMappedRows + kPadding> y{};
  const std::size_t count = in.frames();
  read_column(in, column, offset_, scale_, x.data());
  const float reach = layers_.empty() ? 0 : kFarthestSample;
  for (std::size_t t = 0; t < count; ++t) y[t] = std::min(std::max(x[t], -reach), reach);
  for (const Marginal& layer : layers_) map_in_place(layer, y.data(), count);
  for (std::size_t t = 0; t < count; ++t) y[t] = std::isnan(x[t]) ? x[t] : y[t];
  Sample* const to = out.channel(column);
  for (std::size_t t = 0; t < count; ++t) to[t * out.frame_stride()] = y[t];
}

template void ColumnMap::forward(InputView, OutputView, std::size_t) const noexcept;
template void ColumnMap::forward(DoubleInputView, DoubleOutputView, std::size_t) const noexcept;

double ColumnMap::inverse(double y) const noexcept {
  if (std::isnan(y)) return y;
  if (layers_.empty()) return offset_;
  for (std::size_t k = layers_.size(); k-- > 0;) y = layers_[k].inverse(y);
  return std::clamp(offset_ + y / scale_, least_, most_);
}

void ColumnMap::serialize(Archive& archive) {
  archive.within(seen_, 0, kMostRows);
  archive(least_, most_, offset_, scale_);
  archive.resize(quantiles_, std::min(seen_, archive.unread().size() / sizeof(double)));
  archive.check(quantiles_.empty() == (seen_ == 0) && least_ <= most_);
  archive(quantiles_);
  archive.resize(layers_, archive.unread().size() / (kBins * 3 * sizeof(float)));
  archive(layers_);
}

}  // namespace gaussline::tables
