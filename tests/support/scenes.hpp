// The table of scenes that the separator must hold through: kinds of source, rates and mishaps, each at any
// seed. The tests run a part of it, and gaussline_scene_table all of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/signals.hpp"

namespace gaussline::test {

enum class Sources {
  /// White, of assorted shapes.
  kNoise,
  /// Laplacian noise through one low-pass, so that only the prediction error has a shape.
  kFilteredNoise,
  /// Real ones, brought up from 8 kHz.
  kTalkers,
  /// Held notes of one scale, so that the instruments often share a pitch.
  kNotes,
  /// Steady and slow, as hum is.
  kTones,
  /// Rare ones, on silence.
  kPulses,
  /// Gaussian, in overlapping bands.
  kBands,
  /// The same as I and Q. Two of the bands mirror one another.
  kIqBands,
  /// QPSK, 16-QAM and BPSK, each with a carrier offset.
  kSymbols,
};

/// What happens two fifths of the way through, or from the start.
enum class Mishap {
  kNone,
  kSensorNoise,
  /// Every source stops for a fifth of the stream, which leaves the sensors' noise.
  kPause,
  kSilentSource,
  kCrackle,
  kDeadSensor,
  kOneSourceMoves,
  /// To an unrelated mixture, after which the outputs may have any order.
  kJump,
  kDrift,
};

struct SceneKind {
  std::string name;
  Sources sources;
  std::size_t count;
  double rate_hz;
  std::size_t frames;
  Mishap mishap = Mishap::kNone;
};

const std::vector<SceneKind>& scene_kinds();

/// What every scored second must reach.
inline constexpr double kLeastSceneDb = 20;

/// At unit variance.
Signal make_sources(Sources sources, std::size_t count, double rate_hz, std::size_t frames, Random& random);

struct SceneScore {
  /// The worst output's worst second, with one order and sign for the whole stream. The first fifth of the
  /// stream is left out, and so is a mishap, with a fifth after it. A second is from 2048 to 65,536 frames.
  double worst_db = 0;
  /// The outputs' peak, over the input's peak length across its channels.
  double peak_ratio = 0;
  std::uint64_t relocks = 0;
  /// The share of the scored seconds that ended with the verdict "separated".
  double called_separated = 0;
};

/// Mixes the sources at random, rounds that to 16 bits, and separates it at default settings.
SceneScore play_scene(const SceneKind& kind, std::uint64_t seed);

}  // namespace gaussline::test
