#include "separation/recording/stretch_log.hpp"

#include <algorithm>
#include <utility>

namespace gaussline {
namespace {

/// A relock comes within this many frames of its cause, and the matrices in between fit neither mixture.
constexpr std::uint64_t kLongestRelockFrames = 16384;
constexpr std::size_t kMostStretches = 4096;
constexpr std::size_t kMostStoredWeights = std::size_t{1} << 24;

Mixture mixture_of(const Separator& separator, const SeparatorStatus& status) {
  const std::size_t channels = separator.config().channels;
  const std::size_t outputs = status.outputs.size();
  const std::vector<double> unmixing = separator.unmixing();
  const std::vector<double> mixing = separator.mixing();
  Mixture mixture(outputs, channels);
  mixture.filters.fill([&](std::size_t i, std::size_t c) { return unmixing[i * channels + c]; });
  mixture.patterns.fill([&](std::size_t i, std::size_t c) { return mixing[c * outputs + i]; });
  std::ranges::transform(status.outputs, mixture.powers.begin(), &OutputStatus::variance);
  mixture.mean = separator.mean();
  std::ranges::transform(mixture.mean, separator.offsets(), mixture.mean.begin(), std::minus());
  return mixture;
}

}  // namespace

void StretchLog::look(Separator& separator, std::uint64_t now, bool last) {
  const SeparatorStatus& status = separator.status();
  if (!status.locked && !last) return;
  Stretch next{
      .start = {.seen = now}, .taken = now, .mixture = mixture_of(separator, status), .status = status};
  if (stretches_.empty()) {
    stretches_.push_back(std::move(next));
    return;
  }
  Stretch& newest = stretches_.back();
  next.start.jumped = status.relocks != newest.status.relocks || !status.locked;
  if (next.start.jumped || 2 * status.steady_frames < now - newest.start.frame) return begin(std::move(next));
  next.start = newest.start;
  previous_ = std::exchange(newest, std::move(next));
}

void StretchLog::begin(Stretch next) {
  if (previous_) stretches_.back() = std::move(*previous_);
  previous_.reset();
  while (next.start.jumped && stretches_.size() > 1 && !stretches_.back().start.jumped &&
         stretches_.back().start.frame + kLongestRelockFrames > next.taken) {
    stretches_.pop_back();
  }
  const std::uint64_t gap = next.taken - stretches_.back().taken;
  next.start.frame = next.taken - (next.start.jumped ? std::min(gap, next.status.steady_frames) : gap);
  const std::size_t weights = next.mixture.filters.rows() * next.mixture.filters.columns();
  stretches_.push_back(std::move(next));
  if (stretches_.size() > std::min(kMostStretches, kMostStoredWeights / weights)) thin();
}

void StretchLog::thin() {
  std::vector<Stretch> kept;
  for (std::size_t k = 0; k < stretches_.size(); ++k) {
    if (k + 1 < stretches_.size()) {
      stretches_[k + 1].extend_back(stretches_[k].start);
      ++k;
    }
    kept.push_back(std::move(stretches_[k]));
  }
  stretches_ = std::move(kept);
  interval_ *= 2;
}

}  // namespace gaussline
