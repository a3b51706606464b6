#include "density/batch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/even_sample.hpp"
#include "density/marginal_fit.hpp"
#include "density/scorer.hpp"

namespace gaussline::joint {

std::size_t drawn_by_weight(std::span<const float> weights, double chance) {
  double left = chance * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t k = 0;
  while (k + 1 < weights.size() && (left -= weights[k]) >= 0) ++k;
  return k;
}

bool has_a_sample(InputView frames, std::size_t t) noexcept {
  for (std::size_t c = 0; c < frames.channels(); ++c) {
    if (std::isfinite(frames(t, c))) return true;
  }
  return false;
}

Batch frames_at(const Batch& x, std::span<const std::size_t> places) {
  Batch chosen(x.rows(), places.size());
  chosen.fill([&](std::size_t c, std::size_t k) { return x[c][places[k]]; });
  return chosen;
}

void copy_frames(InputView frames, std::span<const std::size_t> places, std::size_t delay,
                 std::size_t first_row, Batch& x) {
  for (std::size_t k = 0; k < places.size(); ++k) {
    for (std::size_t c = 0; c < frames.channels(); ++c) x[first_row + c][k] = frames(places[k] - delay, c);
  }
}

Batch thinned(const Batch& x, std::size_t most_frames) {
  return frames_at(x, even_places(x.columns(), most_frames));
}

Fold fold_of(std::size_t frames, std::size_t fold) {
  Fold parts;
  for (std::size_t block = 0; block < kBlocks; ++block) {
    Places& part = block % kFolds == fold ? parts.held : parts.kept;
    for (std::size_t t = block_start(block, frames); t < block_start(block + 1, frames); ++t)
      part.push_back(t);
  }
  return parts;
}

std::vector<float> log_densities(std::span<const Flow> mixture, const Batch& x) {
  Scorer scorer(x.rows());
  std::vector<float> logs(x.columns() + kPadding);
  for_each_run(x, [&](Rows<const float> rows, std::size_t first, std::size_t count) {
    scorer.score_whole(mixture, rows, count, &logs[first]);
  });
  logs.resize(x.columns());
  return logs;
}

double pass_through(const Layer& layer, Batch& x) {
  Scorer scorer(x.rows());
  double sum = 0;
  for_each_run(x, [&](Rows<const float> rows, std::size_t first, std::size_t count) {
    RunValues log_jacobian{};
    const Matrix<float>& z = scorer.pass(layer, rows, count, log_jacobian.data());
    for (std::size_t c = 0; c < x.rows(); ++c) std::copy_n(z[c], count, x[c] + first);
    sum = std::accumulate(log_jacobian.data(), log_jacobian.data() + count, sum);
  });
  return sum / static_cast<double>(x.columns());
}

}  // namespace gaussline::joint
