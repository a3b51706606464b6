#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "gaussline/scene.hpp"

namespace gaussline {

SeparationScore::SeparationScore(std::size_t channels)
    : channels_(channels),
      means_(2 * channels),
      deviations_(2 * channels),
      squares_(2 * channels),
      products_(channels * channels) {}

bool SeparationScore::add(InputView sources, InputView channels) noexcept {
  if (sources.channels() != channels_ || channels.channels() != channels_ ||
      sources.frames() != channels.frames()) {
    return false;
  }
  // Welford's update, which an offset cannot swamp.
  for (std::size_t frame = 0; frame < sources.frames(); ++frame) {
    const double step = 1 / ++frames_;
    for (std::size_t k = 0; k < means_.size(); ++k) {
      deviations_[k] = (k < channels_ ? sources(frame, k) : channels(frame, k - channels_)) - means_[k];
      means_[k] += step * deviations_[k];
      squares_[k] += (1 - step) * deviations_[k] * deviations_[k];
    }
    for (std::size_t source = 0; source < channels_; ++source) {
      for (std::size_t channel = 0; channel < channels_; ++channel) {
        products_[source * channels_ + channel] +=
            (1 - step) * deviations_[source] * deviations_[channels_ + channel];
      }
    }
  }
  return true;
}

void SeparationScore::reset() noexcept {
  frames_ = 0;
  for (std::vector<double>* sums : {&means_, &squares_, &products_}) std::ranges::fill(*sums, 0.0);
}

double SeparationScore::db(std::size_t source, std::size_t channel) const noexcept {
  constexpr double kLeastShare = 1e-12;
  const double product = products_[source * channels_ + channel];
  const double powers = squares_[source] * squares_[channels_ + channel];
  const double share = std::clamp(powers > 0 ? product * product / powers : 0, kLeastShare, 1 - kLeastShare);
  return 10 * std::log10(share / (1 - share));
}

std::vector<SourceMatch> SeparationScore::best() const {
  std::vector<SourceMatch> matches;
  for (std::size_t source = 0; source < channels_; ++source) {
    SourceMatch& match = matches.emplace_back(SourceMatch{.channel = 0, .db = db(source, 0)});
    for (std::size_t channel = 1; channel < channels_; ++channel) {
      if (db(source, channel) > match.db) match = {.channel = channel, .db = db(source, channel)};
    }
  }
  return matches;
}

std::vector<SourceMatch> SeparationScore::paired() const {
  std::vector<std::size_t> pairs(products_.size());
  std::iota(pairs.begin(), pairs.end(), 0);
  std::ranges::stable_sort(pairs, std::greater{},
                           [this](std::size_t pair) { return db(pair / channels_, pair % channels_); });
  std::vector<SourceMatch> matches(channels_);
  std::vector<bool> source_taken(channels_);
  std::vector<bool> channel_taken(channels_);
  for (const std::size_t pair : pairs) {
    const std::size_t source = pair / channels_;
    const std::size_t channel = pair % channels_;
    if (source_taken[source] || channel_taken[channel]) continue;
    source_taken[source] = channel_taken[channel] = true;
    matches[source] = {.channel = channel, .db = db(source, channel)};
  }
  return matches;
}

}  // namespace gaussline
