// A sensor may give zeros until it is ready, and then leap to its level. One map cannot resolve both, so a
// fit leaves those frames out, with any ringing after them, much as a stream forgets them when its offset
// moves.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/median.hpp"
#include "density/batch.hpp"

namespace gaussline::joint {

/// It takes a channel that opens with a constant, and is a leap from its level in the first half alone.
inline void drop_warm_up(InputView frames, Places& places) {
  constexpr std::size_t kFewestAlike = 16;
  // In median deviations.
  constexpr float kLeap = 32768;
  constexpr float kAway = 64;
  for (std::size_t c = 0; c < frames.channels() && places.size() >= 4 * kFewestAlike; ++c) {
    const auto opening = [&](std::size_t t) { return frames(t, c) == frames(places[0], c); };
    if (!std::all_of(places.begin(), places.begin() + kFewestAlike, opening)) continue;
    const std::span late = std::span(places).subspan(places.size() / 2);
    std::vector<float> values;
    for (const std::size_t t : late) {
      if (std::isfinite(frames(t, c))) values.push_back(frames(t, c));
    }
    if (values.empty()) continue;
    const float level = median(values);
    for (float& value : values) value = std::abs(value - level);
    std::erase(values, 0.0F);
    if (values.empty()) continue;
    const float deviation = median(values);
    const auto beyond = [&](float deviations) {
      return
          [&, deviations](std::size_t t) { return std::abs(frames(t, c) - level) > deviations * deviation; };
    };
    if (std::ranges::any_of(late, beyond(kLeap)) || std::ranges::none_of(places, beyond(kLeap))) continue;
    std::erase_if(places,
                  [&, middle = late.front()](std::size_t t) { return t < middle && beyond(kAway)(t); });
  }
}

}  // namespace gaussline::joint
