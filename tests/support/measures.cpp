#include "support/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace gaussline::test {

double mean(std::span<const float> x) { return std::accumulate(x.begin(), x.end(), 0.0) / x.size(); }

double covariance(std::span<const float> a, std::span<const float> b) {
  const double mean_a = mean(a);
  const double mean_b = mean(b);
  double sum = 0;
  for (std::size_t t = 0; t < a.size(); ++t) sum += (a[t] - mean_a) * (b[t] - mean_b);
  return sum / a.size();
}

double correlation(std::span<const float> a, std::span<const float> b) {
  const double scale = std::sqrt(covariance(a, a) * covariance(b, b));
  return scale > 0 ? covariance(a, b) / scale : 0;
}

bool all_finite(const Signal& signal) {
  return std::ranges::all_of(signal.samples, [](float sample) { return std::isfinite(sample); });
}

double distance_from_normal(std::span<const float> x) {
  std::vector<float> sorted(x.begin(), x.end());
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  double worst = 0;
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    const double excess = std::erfc(-sorted[rank] / std::numbers::sqrt2) / 2 - rank / count;
    worst = std::max({worst, excess, 1 / count - excess});
  }
  return worst;
}

std::size_t best_output(const Signal& outputs, const Signal& sources, std::size_t source, std::size_t first,
                        std::size_t count) {
  std::vector<double> likeness(outputs.channels);
  for (std::size_t i = 0; i < outputs.channels; ++i) {
    likeness[i] =
        std::abs(correlation(outputs[i].subspan(first, count), sources[source].subspan(first, count)));
  }
  return std::ranges::max_element(likeness) - likeness.begin();
}

double separation_db(const Signal& outputs, const Signal& sources, std::size_t first, std::size_t count) {
  double error = 0;
  for (std::size_t s = 0; s < sources.channels; ++s) {
    const std::size_t output = best_output(outputs, sources, s, first, std::min<std::size_t>(count, 4096));
    const double r = correlation(outputs[output].subspan(first, count), sources[s].subspan(first, count));
    error += (1 - r * r) / sources.channels;
  }
  return 10 * std::log10((1 - error) / error);
}

double separation_db(const Signal& outputs, const Signal& sources) {
  return separation_db(outputs, sources, sources.frames - sources.frames / 4, sources.frames / 4);
}

}  // namespace gaussline::test
