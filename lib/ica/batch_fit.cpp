#include "ica/batch_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/dice.hpp"
#include "base/require.hpp"
#include "ica/principal_axes.hpp"
#include "kernels/flush_denormals.hpp"
#include "kernels/products.hpp"

namespace gaussline {
namespace batch {
namespace {

/// Of a channel's variance. A float's rounding is a hundredth of this or less.
constexpr double kWeakestVariance = 1e-12;

/// Returns how many frames the block now holds.
std::size_t read_block(InputView frames, std::size_t first, Matrix<float>& block) {
  const std::size_t count = std::min(kBlockRows, frames.frames() - first);
  block.fill([&](std::size_t c, std::size_t t) { return t < count ? frames(first + t, c) : 0; });
  return count;
}

Matrix<double> first_rotation(const WhiteAxes& axes, const Matrix<double>* start, std::uint64_t seed) {
  const std::size_t rank = axes.rank();
  Matrix<double> random(rank, rank);
  random.fill([&](std::size_t i, std::size_t j) { return dice(~seed, i * rank + j) - 0.5; });
  if (!orthonormalise(random)) random.set_identity();
  if (start == nullptr) return random;

  Matrix<double> given(start->rows(), rank);
  dots(given, *start, axes.patterns);
  // Faint, so that the rows not given only fill the room that the others leave.
  Matrix<double> rotation(rank, rank);
  rotation.fill([&](std::size_t i, std::size_t j) { return 1e-3 * random[i][j]; });
  for (std::size_t i = 0, taken = 0; i < given.rows() && taken < rank; ++i) {
    const double length = std::sqrt(std::transform_reduce(given[i], given[i] + rank, given[i], 0.0));
    if (length > 0)
      std::ranges::transform(given.row(i), rotation[taken++], [&](double x) { return x / length; });
  }
  return orthonormalise(rotation) ? rotation : random;
}

}  // namespace
}  // namespace batch

WhiteAxes WhiteAxes::turned(const Matrix<double>& weights) const {
  WhiteAxes axes{{weights.rows(), filters.columns()}, {weights.rows(), filters.columns()}};
  multiply(axes.filters, weights, filters);
  multiply(axes.patterns, weights, patterns);
  return axes;
}

WhiteAxes white_axes(const Moments& moments, std::size_t channels, std::size_t most) {
  for (std::size_t c = 0; c < channels; ++c)
    require(std::isfinite(moments.covariance(c, c)),
            "the rows hold values that are too far apart to work with");
  PrincipalAxes principal(channels);
  // Its own rank is a stream's, which gives up weak axes that a wide mixture may need.
  principal.compute(moments, std::vector<InputScreen::Channel>(channels));
  std::size_t rank = 0;
  while (rank < std::min(most, channels) && principal.variance(rank) > batch::kWeakestVariance) ++rank;
  WhiteAxes axes{{rank, channels}, {rank, channels}};
  axes.filters.fill([&](std::size_t i, std::size_t c) {
    return principal.axes()[i][c] / std::sqrt(principal.variance(i)) * principal.inverse_deviation(c);
  });
  axes.patterns.fill([&](std::size_t i, std::size_t c) {
    return axes.filters[i][c] * principal.variance(i) * moments.covariance(c, c);
  });
  return axes;
}

BatchFit fit_axes(const WhiteAxes& axes, const BatchFrames& frames, const Matrix<double>* start,
                  std::uint64_t seed) {
  using batch::kBlockRows;
  const std::size_t rank = axes.rank();
  if (rank == 0) return {axes, {}};
  const std::size_t channels = frames.sample.channels();
  Matrix<float> filters(rank, channels);
  filters.fill([&](std::size_t i, std::size_t c) { return axes.filters[i][c]; });
  Matrix<float> block(channels, kBlockRows);
  const auto whiten = [&](std::size_t count, Rows<float> white) {
    for (std::size_t c = 0; c < channels; ++c) {
      kernels().centre(block[c], static_cast<float>(frames.moments.mean(c)), block[c], count);
      std::fill(block[c] + count, block[c] + kBlockRows, 0.0F);
    }
    products<float>().multiply(white, filters, block, rank, channels, kBlockRows);
  };

  const std::size_t held = frames.sample.frames();
  Matrix<float> sample(rank, round_up(held, kBlockRows));
  for (std::size_t first = 0; first < held; first += kBlockRows)
    whiten(batch::read_block(frames.sample, first, block), sample.from(0, first));
  Matrix<double> rotation = batch::first_rotation(axes, start, seed);
  batch::Convergence convergence = batch::fit_rotation(rotation, sample, held);
  if (frames.read_all) {
    const auto all = static_cast<std::size_t>(frames.moments.frames());
    Matrix<float> white(rank, kBlockRows);
    const auto blocks = [&](std::size_t first) {
      frames.read_all(first, block);
      whiten(std::min(kBlockRows, all - first), white);
      return Rows<const float>(white.from(0, 0));
    };
    convergence.turns += batch::refine_rotation(rotation, sample, blocks, all);
  }
  return {axes.turned(rotation), convergence};
}

BatchFit fit_unmixing(InputView finite_frames, std::size_t components, const Matrix<float>* start) {
  const std::size_t channels = finite_frames.channels();
  if (finite_frames.frames() == 0) return {{{0, channels}, {0, channels}}, {}};
  const FlushDenormals flush;
  Moments moments(channels);
  Matrix<float> block(channels, batch::kBlockRows);
  Matrix<double> work(channels, batch::kBlockRows);
  for (std::size_t first = 0; first < finite_frames.frames(); first += batch::kBlockRows)
    moments.add(block, batch::read_block(finite_frames, first, block), work);
  Matrix<double> wide(start == nullptr ? 0 : start->rows(), channels);
  if (start != nullptr) wide.fill([&](std::size_t i, std::size_t c) { return (*start)[i][c]; });
  return fit_axes(white_axes(moments, channels, components), {moments, finite_frames},
                  start == nullptr ? nullptr : &wide, 0);
}

}  // namespace gaussline
