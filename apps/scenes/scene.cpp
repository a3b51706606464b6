// The piece is in C major over the chords C, A minor, F and G, a bar each. The melodies draw their notes from
// the bar's chord, so whatever the dice say is in tune.
#include "scenes/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "base/dice.hpp"

namespace gaussline {
namespace {

constexpr double kLeastSceneRateHz = 8000;
constexpr double kBeatS = 0.6;
constexpr double kBarS = 4 * kBeatS;

/// Semitones above middle C, rising through each chord's notes.
constexpr std::array<std::array<int, 4>, 4> kChords = {
    {{0, 4, 7, 12}, {-3, 0, 4, 9}, {-3, 0, 5, 9}, {-1, 2, 7, 11}}};
constexpr std::array<int, 4> kRoots = {0, -3, -7, -5};

enum Dice : std::uint64_t { kBoxPitch, kBoxRest, kFlutePitch, kBreath, kBrushNoise };

double pitch_hz(int semitones) { return 261.6256 * std::exp2(semitones / 12.0); }
double sine(double cycles) { return std::sin(2 * std::numbers::pi * cycles); }

/// Rises and falls smoothly, so that a note starts and ends without a click.
double gate(double age_s, double attack_s, double length_s, double release_s) {
  const double level = std::clamp(std::min(age_s / attack_s, (length_s - age_s) / release_s), 0.0, 1.0);
  return level * level * (3 - 2 * level);
}

int chord_note(std::uint64_t bar, double choice) {
  return kChords[bar % 4][static_cast<std::size_t>(4 * choice)];
}

/// The sum of `note(number, age_s)` over the last `ringing` notes of a line with one every `step_s`.
double line(double time_s, double step_s, std::uint64_t ringing, const auto& note) {
  const auto latest = static_cast<std::uint64_t>(time_s / step_s);
  double sum = 0;
  for (std::uint64_t number = latest - std::min(latest, ringing - 1); number <= latest; ++number) {
    sum += note(number, time_s - static_cast<double>(number) * step_s);
  }
  return sum;
}

double music_box(double time_s) {
  return line(time_s, kBeatS / 2, 3, [](std::uint64_t number, double age_s) {
    if (number % 2 == 1 && dice(kBoxRest, number) < 0.35) return 0.0;
    // Real instruments are a few cents apart, which keeps a shared note from being the same wave.
    const double cycles = 1.004 * pitch_hz(12 + chord_note(number / 8, dice(kBoxPitch, number))) * age_s;
    const double decay = std::exp(-5 * age_s);
    return 0.3 * gate(age_s, 0.003, 1.5 * kBeatS, 0.2) * decay *
           (sine(cycles) + 0.25 * decay * sine(3 * cycles));
  });
}

double flute(double time_s, std::uint64_t frame) {
  return line(time_s, kBarS / 2, 1, [frame](std::uint64_t number, double age_s) {
    const double vibrato_s = 1.5e-4 * std::min(age_s, 1.0) * sine(5 * age_s);
    const double cycles =
        pitch_hz(chord_note(number / 2, 0.25 + 0.75 * dice(kFlutePitch, number))) * (age_s + vibrato_s);
    const double breath = 0.03 * (dice(kBreath, frame) - 0.5);
    return 0.16 * gate(age_s, 0.12, kBarS / 2, 0.3) *
           (sine(cycles) + 0.3 * sine(2 * cycles) + 0.1 * sine(3 * cycles) + breath);
  });
}

double guitar(double time_s) {
  return line(time_s, kBeatS, 2, [](std::uint64_t number, double age_s) {
    constexpr std::array kPicking = {0, 7, 12, 7};
    const double cycles = 0.996 * pitch_hz(kRoots[number / 4 % 4] + kPicking[number % 4] - 12) * age_s;
    // A string's upper partials die first.
    const double decay = std::exp(-1.5 * age_s);
    double partials = 0;
    double weight = decay;
    for (int harmonic = 1; harmonic <= 5; ++harmonic, weight *= 0.6 * decay)
      partials += weight * sine(harmonic * cycles);
    return 0.19 * gate(age_s, 0.006, 2 * kBeatS, 0.4) * partials;
  });
}

double brushes(double time_s, std::uint64_t frame) {
  // The sum of three neighbours takes the edge off the hiss.
  const double hiss =
      dice(kBrushNoise, frame) + dice(kBrushNoise, frame + 1) + dice(kBrushNoise, frame + 2) - 1.5;
  return line(time_s, kBeatS / 2, 1, [hiss](std::uint64_t number, double age_s) {
    const double sweep = (number % 4 == 2 ? 0.42 : 0.16) * std::exp(-12 * age_s) * hiss;
    const double drum =
        number % 4 == 0 ? 0.62 * std::exp(-12 * age_s) * sine(62 * age_s + 1.5 * (1 - std::exp(-30 * age_s)))
                        : 0;
    return gate(age_s, 0.008, kBeatS / 2, 0.05) * (sweep + drum);
  });
}

}  // namespace

Scene::Scene(double rate_hz) : rate_hz_(rate_hz) {
  if (!std::isfinite(rate_hz) || rate_hz < kLeastSceneRateHz) {
    throw std::invalid_argument("the scene needs a rate of at least 8000 Hz");
  }
}

bool Scene::render(OutputView out) noexcept {
  if (out.channels() != kNames.size()) return false;
  for (std::size_t frame = 0; frame < out.frames(); ++frame, ++frame_) {
    const double time_s = static_cast<double>(frame_) / rate_hz_;
    out(frame, 0) = static_cast<float>(music_box(time_s));
    out(frame, 1) = static_cast<float>(flute(time_s, frame_));
    out(frame, 2) = static_cast<float>(guitar(time_s));
    out(frame, 3) = static_cast<float>(brushes(time_s, frame_));
  }
  return true;
}

}  // namespace gaussline
