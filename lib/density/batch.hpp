// Frames held in memory, a row a channel, for the fits that are made off the audio thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "density/layer.hpp"
#include "gaussline/frames.hpp"

namespace gaussline::joint {

using Batch = Matrix<float>;
using Places = std::vector<std::size_t>;

/// A fit reads no more than this many frames, spread over those that it is given.
constexpr std::size_t most_fitted_frames(std::size_t channels) noexcept {
  return std::max<std::size_t>((1 << 21) / channels, 256 * channels);
}

/// The index that `chance`, from 0 to 1, falls on when each has a share of its weight.
std::size_t drawn_by_weight(std::span<const float> weights, double chance);

bool has_a_sample(InputView frames, std::size_t t) noexcept;
Batch frames_at(const Batch& x, std::span<const std::size_t> places);
/// The frames that lie `delay` before these places go in the rows from `first_row` on.
void copy_frames(InputView frames, std::span<const std::size_t> places, std::size_t delay,
                 std::size_t first_row, Batch& x);
Batch thinned(const Batch& x, std::size_t most_frames);

inline constexpr std::size_t kFolds = 4;

/// A quarter of the blocks held out, and the rest.
struct Fold {
  Places kept;
  Places held;
};
Fold fold_of(std::size_t frames, std::size_t fold);

/// Calls `visit(rows, first, count)` for each run.
void for_each_run(const Batch& x, auto visit) {
  for (std::size_t first = 0; first < x.columns(); first += kRun)
    visit(x.from(0, first), first, std::min(kRun, x.columns() - first));
}

/// For frames without gaps.
std::vector<float> log_densities(std::span<const Flow> mixture, const Batch& x);
/// Replaces x with z, and returns the mean of log |dz/dx|.
double pass_through(const Layer& layer, Batch& x);

}  // namespace gaussline::joint
