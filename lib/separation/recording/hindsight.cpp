#include "separation/recording/hindsight.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "ica/matching.hpp"
#include "ica/unmixing.hpp"
#include "separation/recording/stretch_fit.hpp"

namespace gaussline {
namespace {

using StretchList = std::vector<Stretch>;

/// In nats a frame, by which a stretch must beat the next one's matrix to keep its own.
constexpr double kOwnMatrixMargin = 0.02;
constexpr double kOwnMatrixMarginPerOutput = 0.003;
/// A few notes or words are fitted better by a wrong matrix than by the true one. So a stretch that was not
/// separated must gain this much on one that was, and is this many times as long.
constexpr double kUnprovenMargin = 1;
constexpr std::uint64_t kProvenLength = 4;
constexpr std::size_t kMostLaggedStretches = 2;
constexpr double kLeastLeak = 0.003;
constexpr double kSamePatternShare = 0.95;
/// A matrix with a channel more serves for a stretch up to this many times its own.
constexpr std::uint64_t kLongestStandIn = 4;

std::size_t rank_of(const Stretch& stretch) {
  return std::ranges::count_if(stretch.status.outputs, &OutputStatus::active);
}

std::size_t channels_used(const Stretch& stretch) {
  const Matrix<float>& filters = stretch.mixture.filters;
  std::size_t used = 0;
  for (std::size_t c = 0; c < filters.columns(); ++c) used += uses_channel(filters, c) ? 1 : 0;
  return used;
}

/// [i][j]: the share of source j of `heard` that comes out in output i of `listener`, with its sign.
Matrix<double> pattern_shares(const Mixture& listener, const Mixture& heard) {
  const std::size_t size = heard.powers.size();
  Matrix<double> shares(size, size);
  for (std::size_t j = 0; j < size; ++j) {
    const auto pattern = heard.patterns.row(j);
    double total = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const double gain = std::inner_product(pattern.begin(), pattern.end(), listener.filters[i], 0.0);
      shares[i][j] = gain * std::abs(gain);
      total += gain * gain;
    }
    for (std::size_t i = 0; i < size && total > 0; ++i) shares[i][j] /= total;
  }
  return shares;
}

/// Whether `full` can stand in for `frames` of a lower rank: they lack only a source, or a channel, which is
/// then estimated from the rest.
bool stands_in(const Stretch& full, const Stretch& lesser, std::uint64_t frames) {
  if (rank_of(lesser) >= rank_of(full)) return false;
  if (channels_used(lesser) < channels_used(full))
    return frames <= kLongestStandIn * (full.taken - full.start.frame);
  const Matrix<double> shares = pattern_shares(full.mixture, lesser.mixture);
  std::size_t matched = 0;
  for (std::size_t i = 0; i < shares.rows(); ++i)
    matched += std::ranges::count_if(shares.row(i),
                                     [](double share) { return std::abs(share) > kSamePatternShare; });
  return matched == rank_of(lesser);
}

/// The share of a stretch's power that another's matrix would send to the wrong outputs.
double leak_through(const Stretch& other, const Stretch& stretch) {
  const Matrix<double> shares = pattern_shares(other.mixture, stretch.mixture);
  double leak = 0;
  for (std::size_t j = 0; j < shares.columns(); ++j) {
    double kept = 0;
    for (std::size_t i = 0; i < shares.rows(); ++i) kept = std::max(kept, std::abs(shares[i][j]));
    leak += stretch.status.outputs[j].power_share * (1 - kept);
  }
  return leak;
}

void drop_lower_ranks(StretchList& stretches) {
  for (auto first = stretches.begin(); first != stretches.end();) {
    const auto end =
        std::find_if(first + 1, stretches.end(), [](const Stretch& s) { return s.start.jumped; });
    const std::uint64_t frames = end[-1].taken - first->start.frame;
    const bool by_earlier = first != stretches.begin() && stands_in(first[-1], *first, frames);
    const bool by_later = !by_earlier && end != stretches.end() && stands_in(*end, end[-1], frames);
    if (by_later) end->extend_back(first->start);
    first = by_earlier || by_later ? stretches.erase(first, end) : end;
  }
}

/// A drift is judged whole, since each of its steps is small, and it began before it was noticed.
void drop_needless(StretchList& stretches, const FrameSample& sample) {
  const auto drifts = [](const Stretch& stretch) { return stretch.status.steady_frames == 0; };
  const auto separated = [](const Stretch& stretch) { return stretch.status.separated; };
  const double margin =
      kOwnMatrixMargin + kOwnMatrixMarginPerOutput * static_cast<double>(rank_of(stretches.back()));
  for (auto later = stretches.end() - 1; later != stretches.begin();) {
    auto first = later - 1;
    const bool drift = drifts(*first);
    while (drift && first != stretches.begin() && !first->start.jumped) --first;
    const bool comparable = rank_of(*first) == rank_of(*later);
    const bool unproven =
        later->status.separated && std::none_of(first, later, separated) &&
        kProvenLength * (later->start.frame - first->start.frame) < later->taken - later->start.frame;
    // Where a source has hardly sounded yet, a matrix can fit the frames well and still be wrong about it.
    const bool same = !drift && later->start.jumped && leak_through(*later, *first) < kLeastLeak;
    if (comparable &&
        (same || !(gain_over(*later, {first, later}, sample) > (unproven ? kUnprovenMargin : margin)))) {
      later->extend_back(first->start);
      later = stretches.erase(first, later);
    } else {
      later = first;
    }
  }
}

/// A tracker lags behind a drift, so a stretch takes the next one's matrix if that fits its frames better.
void take_up_lag(StretchList& stretches, const FrameSample& sample) {
  for (auto next = stretches.begin() + 1; next != stretches.end(); ++next) {
    if (next->start.jumped || rank_of(*next) != rank_of(next[-1])) continue;
    if (gain_over(*next, {next - 1, next}, sample) < 0) next[-1].mixture = next->mixture;
  }
}

/// From 0 for the same shape, to several for a flat source against a peaky one.
double shape_distance(const OutputStatus& a, const OutputStatus& b) {
  const auto flatness = [](const OutputStatus& output) {
    return 1 / std::max(output.excess_kurtosis + 3, 1.0);
  };
  const auto lean = [&](const OutputStatus& output) {
    return std::abs(output.skew) * std::sqrt(flatness(output));
  };
  return 10 * std::abs(flatness(a) - flatness(b)) + 3 * std::abs(lean(a) - lean(b));
}

/// [place][output]: a source is known again by where it is heard, and by its shape.
Matrix<double> likeness_across(const Stretch& before, const Stretch& after) {
  Matrix<double> likeness = pattern_shares(after.mixture, before.mixture);
  likeness.fill([&](std::size_t place, std::size_t output) {
    const OutputStatus& was = before.status.outputs[output];
    const OutputStatus& is = after.status.outputs[place];
    if (!was.active || !is.active) return 0.0;
    const double share = likeness[place][output];
    return std::copysign(std::sqrt(0.02 + std::abs(share)) * std::exp(-shape_distance(was, is)), share);
  });
  return likeness;
}

void renumber(StretchList& stretches) {
  const std::size_t size = stretches.back().mixture.powers.size();
  Matrix<double> likeness(size, size);
  likeness.set_identity();
  std::vector<std::size_t> places(size);
  std::vector<std::size_t> outputs(size);
  match_greedily(likeness, places, outputs);
  for (std::size_t k = stretches.size() - 1; k-- > 0;) {
    if (stretches[k + 1].start.jumped) {
      likeness = likeness_across(stretches[k], stretches[k + 1]);
      match_greedily(likeness, places, outputs);
    }
    const Stretch old = stretches[k];
    Mixture& mixture = stretches[k].mixture;
    for (std::size_t pair = 0; pair < size; ++pair) {
      const std::size_t to = places[pair];
      const std::size_t from = outputs[pair];
      const float sign = likeness[to][from] < 0 ? -1 : 1;
      for (std::size_t c = 0; c < mixture.mean.size(); ++c) {
        mixture.filters[to][c] = sign * old.mixture.filters[from][c];
        mixture.patterns[to][c] = sign * old.mixture.patterns[from][c];
      }
      mixture.powers[to] = old.mixture.powers[from];
      stretches[k].status.outputs[to] = old.status.outputs[from];
    }
  }
}

}  // namespace

std::vector<Stretch> settle(std::vector<Stretch> stretches, const FrameSample& sample, bool complex) {
  // The first matrix at a new rank is often a poor one, and would not do as a stand-in.
  drop_needless(stretches, sample);
  // Each one that goes gives the one before it a new neighbour.
  for (std::size_t size = 0; std::exchange(size, stretches.size()) != stretches.size();)
    drop_lower_ranks(stretches);
  drop_needless(stretches, sample);
  for (std::size_t round = 0; round < kMostLaggedStretches; ++round) take_up_lag(stretches, sample);
  for (std::size_t k = 1; k < stretches.size(); ++k) {
    if (stretches[k].start.jumped && rank_of(stretches[k]) == rank_of(stretches[k - 1]))
      stretches[k].start.frame = place_jump(stretches[k - 1], stretches[k], sample);
  }
  if (!complex) renumber(stretches);
  return stretches;
}

}  // namespace gaussline
