#include <algorithm>
#include <cmath>
#include <limits>

#include "live/meters/monitors.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kScoredFrames = 256;
constexpr float kNoSample = std::numeric_limits<float>::quiet_NaN();

}  // namespace

SurpriseMeter::SurpriseMeter(std::size_t channels, std::size_t window_frames)
    : density_({.channels = 2 * channels,
                .window_frames = window_frames,
                .anomalies = Anomalies::kSkip,
                .shift_frames = window_frames / 20}),
      past_(channels, {kNoSample, kNoSample}),
      features_(kScoredFrames * 2 * channels),
      scores_(kScoredFrames * (Density::kFirstBlame + 2 * channels)),
      blame_(channels) {}

void SurpriseMeter::add(InputView in) noexcept {
  for (std::size_t first = 0; first < in.frames(); first += kScoredFrames)
    score(in.slice(first, std::min(kScoredFrames, in.frames() - first)));
}

void SurpriseMeter::score(InputView piece) noexcept {
  const std::size_t channels = past_.size();
  const OutputView features = interleaved(features_.data(), piece.frames(), 2 * channels);
  for (std::size_t t = 0; t < piece.frames(); ++t) {
    for (std::size_t c = 0; c < channels; ++c) {
      features(t, c) = piece(t, c);
      features(t, channels + c) = (piece(t, c) - past_[c][0]) - (past_[c][0] - past_[c][1]);
      past_[c] = {piece(t, c), past_[c][0]};
    }
  }
  const OutputView scores = interleaved(scores_.data(), piece.frames(), Density::kFirstBlame + 2 * channels);
  const bool ready = density_.status().ready;
  density_.process(features, scores);
  for (std::size_t t = 0; ready && t < piece.frames(); ++t) {
    if (std::none_of(&features(t, 0), &features(t, channels), [](float x) { return std::isfinite(x); }))
      continue;
    ++frames_;
    nats_ -= std::log(std::max(scores(t, Density::kPValue), std::numeric_limits<float>::min()));
    for (std::size_t k = 0; k < 2 * channels; ++k)
      blame_[k % channels] += scores(t, Density::kFirstBlame + k);
  }
}

std::optional<Surprise> SurpriseMeter::read() noexcept {
  if (frames_ == 0) return std::nullopt;
  const Surprise surprise{nats_ / static_cast<double>(frames_),
                          static_cast<std::size_t>(std::ranges::max_element(blame_) - blame_.begin())};
  std::ranges::fill(blame_, 0.0);
  nats_ = 0;
  frames_ = 0;
  return surprise;
}

}  // namespace gaussline
