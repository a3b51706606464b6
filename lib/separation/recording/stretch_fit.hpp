// How well stretches' matrices fit the sampled frames, by the separator's own cost: sum H(y_i) - log |det B|.
#pragma once

#include <cstdint>
#include <span>

#include "separation/recording/frame_sample.hpp"
#include "separation/recording/stretch_log.hpp"

namespace gaussline {

/// In nats a frame: how much better a run of stretches fits its own frames than `other` does, which has the
/// same rank. Not a number if there is too little to go by.
double gain_over(const Stretch& other, std::span<const Stretch> run, const FrameSample& sample);

/// The likeliest frame for the jump between two neighbours of the same rank.
std::uint64_t place_jump(const Stretch& before, const Stretch& after, const FrameSample& sample);

}  // namespace gaussline
