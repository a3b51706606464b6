#include "separation/recording/stretch_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "base/cholesky.hpp"
#include "base/median.hpp"
#include "kernels/products.hpp"
#include "marginal/score_estimator.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kFewestFittedFrames = 128;
constexpr std::size_t kMostFittedFrames = 8192;
/// In nats, so that a few wild frames cannot move a jump.
constexpr float kMostEvidenceAFrame = 4;

using Places = std::vector<std::size_t>;

/// At most `most` of the sampled frames from `first` to `end`, leaving out any with a missing sample.
Places places_within(const FrameSample& sample, std::size_t channels, std::uint64_t first, std::uint64_t end,
                     std::size_t most) {
  const std::size_t from = first / sample.stride();
  const std::size_t to = std::min<std::size_t>(end / sample.stride(), sample.size());
  const std::size_t count = to > from ? to - from : 0;
  Places places;
  for (const std::size_t offset : even_places(count, most)) {
    const std::size_t place = from + offset;
    if (std::all_of(sample[place], sample[place] + channels, [](float x) { return std::isfinite(x); }))
      places.push_back(place);
  }
  return places;
}

Matrix<double> covariance_at(const Places& places, const FrameSample& sample,
                             const std::vector<double>& mean) {
  Matrix<double> x(mean.size(), places.size());
  x.fill([&](std::size_t c, std::size_t k) {
    return (sample[places[k]][c] - mean[c]) / std::sqrt(static_cast<double>(places.size()));
  });
  Matrix<double> covariance(mean.size(), mean.size());
  dots(covariance, x, x);
  return covariance;
}

/// Scaled to give unit variance, if there is a covariance.
Matrix<double> filters_of(const Mixture& mixture, const Matrix<double>* covariance) {
  Matrix<double> filters(mixture.filters.rows(), mixture.filters.columns());
  filters.fill([&](std::size_t i, std::size_t c) { return mixture.filters[i][c]; });
  if (covariance == nullptr) return filters;
  Matrix<double> weighted = filters;
  multiply(weighted, filters, *covariance);
  for (std::size_t i = 0; i < filters.rows(); ++i) {
    const auto row = filters.row(i);
    const double variance = std::inner_product(row.begin(), row.end(), weighted[i], 0.0);
    for (double& weight : row) weight /= variance > 0 ? std::sqrt(variance) : 1;
  }
  return filters;
}

/// log |det B|, or the like for fewer outputs than channels.
double log_volume(const Matrix<double>& filters) {
  const std::size_t size = filters.rows();
  Matrix<double> gram(size, size);
  dots(gram, filters, filters);
  for (std::size_t i = 0; i < size; ++i) gram[i][i] += gram[i][i] == 0 ? 1 : 0;
  if (!factor_positive(gram, size)) return std::numeric_limits<double>::quiet_NaN();
  double sum = 0;
  for (std::size_t i = 0; i < size; ++i) sum += std::log(gram[i][i]);
  return sum;
}

/// Some sampled frames, each through the stretch that holds it or else the nearest.
struct Unmixed {
  Unmixed(std::span<const Stretch> run, const Places& places, const FrameSample& sample,
          const Matrix<double>* covariance = nullptr)
      : outputs(run.front().mixture.filters.rows(), places.size()) {
    std::vector<double> x(run.front().mixture.mean.size());
    auto stretch = run.begin();
    Matrix<double> filters = filters_of(stretch->mixture, covariance);
    double volume = log_volume(filters);
    for (std::size_t k = 0; k < places.size(); ++k) {
      const auto before = stretch;
      while (stretch + 1 != run.end() && stretch[1].start.frame <= places[k] * sample.stride()) ++stretch;
      const Mixture& mixture = stretch->mixture;
      if (stretch != before) {
        filters = filters_of(mixture, covariance);
        volume = log_volume(filters);
      }
      mean_log_volume += volume / static_cast<double>(places.size());
      for (std::size_t c = 0; c < x.size(); ++c) x[c] = sample[places[k]][c] - mixture.mean[c];
      for (std::size_t i = 0; i < outputs.rows(); ++i)
        outputs[i][k] = static_cast<float>(std::inner_product(x.begin(), x.end(), filters[i], 0.0));
    }
  }

  Matrix<float> outputs;
  double mean_log_volume = 0;
};

/// The Parzen estimate of one output.
struct OutputShape {
  explicit OutputShape(std::span<const float> y) {
    // A spike would set a standard deviation all by itself.
    std::vector<float> sizes(y.size());
    std::ranges::transform(y, sizes.begin(), [](float sample) { return std::abs(sample); });
    level = order_statistic(sizes, sizes.size() - 1 - sizes.size() / 100) / 3;
    if (!(level > 0)) return;
    Tally tally{};
    kernels().bin(unit_grid(1 / level), y.data(), y.size(), tally);
    drain(tally, counts);
  }

  [[nodiscard]] double entropy() const { return level > 0 ? unit_entropy(counts) + std::log(level) : 0; }

  /// Adds -log f(y) to each cost.
  void add_surprise(const float* y, std::vector<float>& costs) const {
    if (!(level > 0)) return;
    Spline spline{};
    fit_spline(unit_surprise(counts), 0, spline);
    std::vector<float> surprises(costs.size());
    Tally unused{};
    kernels().map(unit_grid(1 / level), spline, y, costs.size(), surprises.data(), 1, unused);
    for (std::size_t k = 0; k < costs.size(); ++k) costs[k] += surprises[k] + std::log(level);
  }

  float level;
  BinValues counts{};
};

double cost_of(const Unmixed& unmixed) {
  double cost = -unmixed.mean_log_volume;
  for (std::size_t i = 0; i < unmixed.outputs.rows(); ++i)
    cost += OutputShape(unmixed.outputs.row(i)).entropy();
  return cost;
}

/// Each place's cost under the shapes that a stretch's outputs have from frame `first` on. Empty if they are
/// not known.
std::vector<float> costs_under(const Stretch& stretch, std::uint64_t first, const Places& places,
                               const FrameSample& sample) {
  const Places own =
      places_within(sample, stretch.mixture.mean.size(), first, stretch.taken, kMostFittedFrames);
  if (own.size() < kFewestFittedFrames) return {};
  const Unmixed known({&stretch, 1}, own, sample);
  const Unmixed tried({&stretch, 1}, places, sample);
  std::vector<float> costs(places.size(), static_cast<float>(-tried.mean_log_volume));
  for (std::size_t i = 0; i < known.outputs.rows(); ++i)
    OutputShape(known.outputs.row(i)).add_surprise(tried.outputs[i], costs);
  return costs;
}

}  // namespace

double gain_over(const Stretch& other, std::span<const Stretch> run, const FrameSample& sample) {
  const Places places = places_within(sample, other.mixture.mean.size(), run.front().start.frame,
                                      run.back().taken, kMostFittedFrames);
  if (places.size() < kFewestFittedFrames) return std::numeric_limits<double>::quiet_NaN();
  // The outputs' gains change from stretch to stretch, which would blur the shapes that they share.
  const Matrix<double> covariance = covariance_at(places, sample, other.mixture.mean);
  return cost_of({{&other, 1}, places, sample}) - cost_of({run, places, sample, &covariance});
}

std::uint64_t place_jump(const Stretch& before, const Stretch& after, const FrameSample& sample) {
  const Places places =
      places_within(sample, before.mixture.mean.size(), std::midpoint(before.start.frame, before.taken),
                    after.start.seen, sample.size());
  const std::vector<float> old_costs = costs_under(before, before.start.frame, places, sample);
  const std::vector<float> new_costs = costs_under(after, after.start.frame, places, sample);
  if (old_costs.empty() || new_costs.empty()) return after.start.frame;
  std::uint64_t frame = places.front() * sample.stride();
  double evidence = 0;
  double least = 0;
  for (std::size_t k = 0; k < places.size(); ++k) {
    evidence += std::clamp(old_costs[k] - new_costs[k], -kMostEvidenceAFrame, kMostEvidenceAFrame);
    if (!(evidence < least)) continue;
    least = evidence;
    frame = (places[k] + 1) * sample.stride();
  }
  return frame;
}

}  // namespace gaussline
