#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <numeric>

#include "scenes/scene.hpp"

namespace gaussline {

SeparationScore::SeparationScore(std::size_t channels, bool complex)
    : signals_(channels),
      channels_(complex ? 2 * channels : channels),
      means_(2 * channels_),
      deviations_(2 * channels_),
      squares_(2 * channels_),
      products_(channels_ * channels_) {}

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
  constexpr std::array<std::complex<double>, 2> kUnits{{{1, 0}, {0, 1}}};
  const std::size_t parts = channels_ / signals_;
  std::complex<double> product;
  double source_power = 0;
  double channel_power = 0;
  for (std::size_t i = 0; i < parts; ++i) {
    source_power += squares_[parts * source + i];
    channel_power += squares_[channels_ + parts * channel + i];
    for (std::size_t j = 0; j < parts; ++j)
      product += std::conj(kUnits[i]) * kUnits[j] *
                 products_[(parts * source + i) * channels_ + parts * channel + j];
  }
  const double powers = source_power * channel_power;
  const double share = std::clamp(powers > 0 ? std::norm(product) / powers : 0, kLeastShare, 1 - kLeastShare);
  return 10 * std::log10(share / (1 - share));
}

std::vector<SourceMatch> SeparationScore::best() const {
  std::vector<SourceMatch> matches;
  for (std::size_t source = 0; source < signals_; ++source) {
    SourceMatch& match = matches.emplace_back(SourceMatch{.channel = 0, .db = db(source, 0)});
    for (std::size_t channel = 1; channel < signals_; ++channel) {
      if (db(source, channel) > match.db) match = {.channel = channel, .db = db(source, channel)};
    }
  }
  return matches;
}

std::vector<SourceMatch> SeparationScore::paired() const {
  std::vector<std::size_t> pairs(signals_ * signals_);
  std::iota(pairs.begin(), pairs.end(), 0);
  std::ranges::stable_sort(pairs, std::greater{},
                           [this](std::size_t pair) { return db(pair / signals_, pair % signals_); });
  std::vector<SourceMatch> matches(signals_);
  std::vector<bool> source_taken(signals_);
  std::vector<bool> channel_taken(signals_);
  for (const std::size_t pair : pairs) {
    const std::size_t source = pair / signals_;
    const std::size_t channel = pair % signals_;
    if (source_taken[source] || channel_taken[channel]) continue;
    source_taken[source] = channel_taken[channel] = true;
    matches[source] = {.channel = channel, .db = db(source, channel)};
  }
  return matches;
}

}  // namespace gaussline
