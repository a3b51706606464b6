#include "tables/ica_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/dice.hpp"
#include "base/require.hpp"
#include "base/symmetric_eigen.hpp"
#include "ica/rotation.hpp"
#include "kernels/flush_denormals.hpp"
#include "kernels/products.hpp"
#include "tables/columns.hpp"

namespace gaussline::tables {
namespace {

constexpr std::size_t kSampleRows = 32768;
/// Of a column's variance. A float's rounding is a hundredth of this or less.
constexpr double kWeakestVariance = 1e-12;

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

Matrix<double> product_of(const Matrix<double>& a, const Matrix<double>& b) {
  Matrix<double> product(a.rows(), b.columns());
  multiply(product, a, b);
  return product;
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
  const Axes axes = strongest(white_axes());
  const std::size_t rank = axes.filters.rows();
  if (rank == 0) return;
  Matrix<double> rotation = first_rotation(axes);
  rotate(rotation, axes, rows);
  const Matrix<double> filters = product_of(rotation, axes.filters);
  const Matrix<double> patterns = product_of(rotation, axes.patterns);
  filters_.fill([&](std::size_t i, std::size_t c) { return i < rank ? filters[i][c] : 0; });
  patterns_.fill([&](std::size_t i, std::size_t c) { return i < rank ? patterns[i][c] : 0; });
  if (std::exchange(rank_, rank) != rank) sort_by_power();
}

template <class Sample>
void IcaFit::choose_units(FrameView<const Sample> rows) {
  std::vector<double> values(std::min<std::size_t>(rows.frames(), 63));
  for (std::size_t c = 0; c < columns(); ++c) {
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = rows(k * rows.frames() / values.size(), c);
    std::ranges::sort(values);
    offsets_[c] = values[values.size() / 2];
    const double range = values.back() - values.front();
    scales_[c] = range > 0 ? 1 / std::clamp(range, 1e-300, 1e300) : 1;
  }
}

template <class Sample>
void IcaFit::read_block(FrameView<const Sample> rows, std::size_t first, Matrix<float>& block) const {
  const auto part = rows.slice(first, std::min(kTableBlockRows, rows.frames() - first));
  for (std::size_t c = 0; c < columns(); ++c) read_column(part, c, offsets_[c], scales_[c], block[c]);
}

template <class Sample>
void IcaFit::take(FrameView<const Sample> rows) {
  Matrix<float> block(columns(), kTableBlockRows);
  Matrix<double> work(columns(), kTableBlockRows);
  // A stored sample may be of another size. Once it has had to leave rows out, it cannot grow evenly.
  const std::size_t held = sample_.size() / columns();
  const std::size_t room = held < seen_ ? held : std::max(held, kSampleRows);
  sample_.resize(std::min(seen_ + rows.frames(), room) * columns());
  for (std::size_t first = 0; first < rows.frames(); first += kTableBlockRows) {
    const std::size_t count = std::min(kTableBlockRows, rows.frames() - first);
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

/// On the correlations, so that the rank is the same in any units.
IcaFit::Axes IcaFit::white_axes() const {
  std::vector<double> deviations(columns());
  for (std::size_t c = 0; c < columns(); ++c) deviations[c] = std::sqrt(moments_.covariance(c, c));
  const auto over = [&](std::size_t c) { return deviations[c] == 0 ? 0 : 1 / deviations[c]; };
  Matrix<double> correlation(columns(), columns());
  correlation.fill(
      [&](std::size_t i, std::size_t j) { return moments_.covariance(i, j) * over(i) * over(j); });
  SymmetricEigen eigen(columns());
  require(eigen.compute(correlation), "the rows hold values that are too far apart to work with");
  const auto rank = static_cast<std::size_t>(
      std::ranges::count_if(eigen.values(), [](double variance) { return variance > kWeakestVariance; }));
  Axes axes{{rank, columns()}, {rank, columns()}};
  axes.filters.fill([&](std::size_t i, std::size_t c) {
    return eigen.vectors()[i][c] / std::sqrt(eigen.values()[i]) * over(c);
  });
  axes.patterns.fill([&](std::size_t i, std::size_t c) {
    return eigen.vectors()[i][c] * std::sqrt(eigen.values()[i]) * deviations[c];
  });
  return axes;
}

/// The principal components in the table's own units, as FastICA takes them.
IcaFit::Axes IcaFit::strongest(const Axes& axes) const {
  const std::size_t rank = axes.filters.rows();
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
  return {product_of(kept, axes.filters), product_of(kept, axes.patterns)};
}

/// The nearest to the present components, or else a random one.
Matrix<double> IcaFit::first_rotation(const Axes& axes) const {
  const std::size_t rank = axes.filters.rows();
  Matrix<double> rotation(rank, rank);
  if (rank == rank_) {
    dots(rotation, filters_, axes.patterns);
    if (orthonormalise(rotation)) return rotation;
  }
  rotation.fill([&](std::size_t i, std::size_t j) { return dice(~seed_, i * rank + j) - 0.5; });
  if (!orthonormalise(rotation)) rotation.set_identity();
  return rotation;
}

template <class Sample>
void IcaFit::rotate(Matrix<double>& rotation, const Axes& axes, FrameView<const Sample> rows) const {
  Matrix<float> filters(rotation.rows(), columns());
  filters.fill([&](std::size_t i, std::size_t c) { return axes.filters[i][c]; });
  Matrix<float> block(columns(), kTableBlockRows);
  const auto whiten = [&](std::size_t count, Rows<float> white) {
    for (std::size_t c = 0; c < columns(); ++c) {
      kernels().centre(block[c], static_cast<float>(moments_.mean(c)), block[c], count);
      std::fill(block[c] + count, block[c] + kTableBlockRows, 0.0F);
    }
    products<float>().multiply(white, filters, block, filters.rows(), columns(), kTableBlockRows);
  };

  const std::size_t held = sample_.size() / columns();
  Matrix<float> sample(rotation.rows(), round_up(held, kTableBlockRows));
  for (std::size_t first = 0; first < held; first += kTableBlockRows) {
    const std::size_t count = std::min(kTableBlockRows, held - first);
    block.fill(
        [&](std::size_t c, std::size_t t) { return t < count ? sample_[(first + t) * columns() + c] : 0; });
    whiten(count, sample.from(0, first));
  }
  fit_rotation(rotation, sample, held);
  if (rows.frames() < seen_ || rows.frames() == held) return;

  Matrix<float> white(rotation.rows(), kTableBlockRows);
  const auto table = [&](std::size_t first) {
    read_block(rows, first, block);
    whiten(std::min(kTableBlockRows, rows.frames() - first), white);
    return Rows<const float>(white.from(0, 0));
  };
  refine_rotation(rotation, sample, table, rows.frames());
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

void IcaFit::serialize(Archive& archive) {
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
}

template void IcaFit::learn(InputView);
template void IcaFit::learn(DoubleInputView);

}  // namespace gaussline::tables
