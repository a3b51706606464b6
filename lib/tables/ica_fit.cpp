#include "tables/ica_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/dice.hpp"
#include "base/even_sample.hpp"
#include "base/median.hpp"
#include "base/require.hpp"
#include "base/symmetric_eigen.hpp"
#include "kernels/flush_denormals.hpp"
#include "kernels/products.hpp"
#include "tables/columns.hpp"

namespace gaussline::tables {
namespace {

using batch::kBlockRows;

constexpr std::size_t kSampleRows = 32768;

std::size_t checked_columns(std::size_t columns, std::size_t components) {
  require_within("the number of features", columns, 1, kMaxChannels);
  require_within("the number of components", components, 1, columns);
  return columns;
}

void require_finite(const auto& rows) {
  bool finite = true;
  for (std::size_t t = 0; t < rows.frames(); ++t) {
    for (std::size_t c = 0; c < rows.channels(); ++c) finite = std::isfinite(rows(t, c)) && finite;
  }
  require(finite, "the rows must hold no NaN or infinity");
}

}  // namespace

IcaFit::IcaFit(std::size_t columns, std::size_t components, std::uint64_t seed)
    : seed_(seed),
      offsets_(checked_columns(columns, components)),
      scales_(columns, 1),
      moments_(columns),
      filters_(components, columns),
      patterns_(components, columns) {}

template <class Sample>
void IcaFit::learn(FrameView<const Sample> rows) {
  if (rows.frames() == 0) return;
  require_finite(rows);
  const FlushDenormals flush;
  if (seen_ == 0) choose_units(rows);
  take(rows);
  const WhiteAxes axes = strongest(white_axes(moments_, columns(), columns()));
  const std::size_t rank = axes.rank();
  if (rank == 0) return;
  BatchFrames frames{moments_, interleaved(std::as_const(sample_), columns())};
  if (rows.frames() == seen_ && seen_ > frames.sample.frames())
    frames.read_all = [&](std::size_t first, Matrix<float>& block) { read_block(rows, first, block); };
  const BatchFit fit = fit_axes(axes, frames, rank == rank_ ? &filters_ : nullptr, seed_);
  filters_.fill([&](std::size_t i, std::size_t c) { return i < rank ? fit.filters[i][c] : 0; });
  patterns_.fill([&](std::size_t i, std::size_t c) { return i < rank ? fit.patterns[i][c] : 0; });
  convergence_ = {fit.turns, fit.converged};
  if (std::exchange(rank_, rank) != rank) sort_by_power();
}

template <class Sample>
void IcaFit::choose_units(FrameView<const Sample> rows) {
  std::array<double, 63> room{};
  for (std::size_t c = 0; c < columns(); ++c) {
    const auto values = even_sample<double>(
        rows.frames(), [&](std::size_t t) { return rows(t, c); }, room);
    offsets_[c] = median(values);
    const double range = std::ranges::max(values) - std::ranges::min(values);
    scales_[c] = range > 0 ? 1 / std::clamp(range, 1e-300, 1e300) : 1;
  }
}

template <class Sample>
void IcaFit::read_block(FrameView<const Sample> rows, std::size_t first, Matrix<float>& block) const {
  const auto part = rows.slice(first, std::min(kBlockRows, rows.frames() - first));
  for (std::size_t c = 0; c < columns(); ++c) read_column(part, c, offsets_[c], scales_[c], block[c]);
}

template <class Sample>
void IcaFit::take(FrameView<const Sample> rows) {
  Matrix<float> block(columns(), kBlockRows);
  Matrix<double> work(columns(), kBlockRows);
  // A stored sample may be of another size. Once it has had to leave rows out, it cannot grow evenly.
  const std::size_t held = sample_.size() / columns();
  const std::size_t room = held < seen_ ? held : std::max(held, kSampleRows);
  sample_.resize(std::min(seen_ + rows.frames(), room) * columns());
  for (std::size_t first = 0; first < rows.frames(); first += kBlockRows) {
    const std::size_t count = std::min(kBlockRows, rows.frames() - first);
    read_block(rows, first, block);
    moments_.add(block, count, work);
    for (std::size_t t = 0; t < count; ++t, ++seen_) {
      const std::size_t place =
          seen_ < room ? seen_
                       : static_cast<std::size_t>(dice(seed_, seen_) * static_cast<double>(seen_ + 1));
      for (std::size_t c = 0; place < room && c < columns(); ++c)
        sample_[place * columns() + c] = block[c][t];
    }
  }
}

/// The principal components in the table's own units, as FastICA takes them.
WhiteAxes IcaFit::strongest(const WhiteAxes& axes) const {
  const std::size_t rank = axes.rank();
  if (rank <= filters_.rows()) return axes;
  const double least_scale = std::ranges::min(scales_);
  Matrix<double> patterns = axes.patterns;
  patterns.fill([&](std::size_t i, std::size_t c) { return patterns[i][c] * (least_scale / scales_[c]); });
  Matrix<double> overlap(rank, rank);
  dots(overlap, patterns, patterns);
  SymmetricEigen eigen(rank);
  require(eigen.compute(overlap), "the rows hold values that are too far apart to work with");
  Matrix<double> kept(filters_.rows(), rank);
  kept.fill([&](std::size_t i, std::size_t j) { return eigen.vectors()[i][j]; });
  return axes.turned(kept);
}

/// Each also takes the sign that makes its largest weight on a column positive.
void IcaFit::sort_by_power() {
  const std::vector<double> weights = patterns();
  const auto pattern = [&](std::size_t i) { return std::span(weights).subspan(i * columns(), columns()); };
  std::vector<double> lengths(filters_.rows());
  std::vector<double> signs(filters_.rows());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    for (const double weight : pattern(i)) lengths[i] = std::hypot(lengths[i], weight);
    signs[i] = std::ranges::max(pattern(i)) < -std::ranges::min(pattern(i)) ? -1 : 1;
  }
  std::vector<std::size_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return lengths[i] > lengths[j]; });
  for (Matrix<double>* const matrix : {&filters_, &patterns_}) {
    const Matrix<double> before = *matrix;
    matrix->fill([&](std::size_t i, std::size_t c) { return signs[order[i]] * before[order[i]][c]; });
  }
}

std::vector<double> IcaFit::filters() const {
  Matrix<double> own = filters_;
  own.fill([&](std::size_t i, std::size_t c) { return filters_[i][c] * scales_[c]; });
  return own.to_vector();
}

std::vector<double> IcaFit::patterns() const {
  Matrix<double> own = patterns_;
  own.fill([&](std::size_t i, std::size_t c) { return patterns_[i][c] / scales_[c]; });
  return own.to_vector();
}

std::vector<double> IcaFit::mean() const {
  std::vector<double> mean(columns());
  for (std::size_t c = 0; c < columns(); ++c) mean[c] = offsets_[c] + moments_.mean(c) / scales_[c];
  return mean;
}

void IcaFit::serialize(State& state) {
  Archive& archive = state["value"];
  std::size_t width = columns();
  std::size_t components = filters_.rows();
  archive.within(width, 1, kMaxChannels);
  archive.within(components, 1, width);
  if (archive.loading()) *this = IcaFit(width, components);
  archive.within(rank_, 0, components);
  archive(seed_, offsets_, scales_);
  archive.within(seen_, 0, kMostRows);
  archive(moments_, filters_, patterns_);
  std::size_t held = sample_.size() / width;
  archive.within(held, std::min<std::size_t>(seen_, 1),
                 std::min(seen_, archive.unread().size() / (width * sizeof(float))));
  sample_.resize(held * width);
  archive(sample_);
  if (Archive* const last = state.scratch("convergence", 1))
    (*last)(convergence_.turns, convergence_.converged);
}

template void IcaFit::learn(InputView);
template void IcaFit::learn(DoubleInputView);

}  // namespace gaussline::tables
