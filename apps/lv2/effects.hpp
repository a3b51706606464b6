// What differs between the plug-ins: the stage, and its own controls.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "gaussline/gaussianizer.hpp"
#include "gaussline/level_guard.hpp"
#include "gaussline/separator.hpp"

namespace gaussline::lv2 {

/// A host may leave a port unconnected, or give it any value.
inline float read_control(const float* port, float least, float most, float usual) {
  return port == nullptr || std::isnan(*port) ? usual : std::clamp(*port, least, most);
}

inline bool read_switch(const float* port) { return read_control(port, 0, 1, 0) > 0; }

class GaussianizerEffect {
 public:
  static constexpr std::size_t kChannels = 1;
  enum Control { kLevel, kBoost, kWindow, kControls };

  explicit GaussianizerEffect(double /*rate_hz*/) {}

  Gaussianizer& stage() { return stages_[chosen_]; }

  void load(std::span<const std::byte> state) {
    Gaussianizer loaded = Gaussianizer::load(state);
    const auto window = [](const Gaussianizer& each) { return each.config().window_frames; };
    chosen_ = std::ranges::find(stages_, window(loaded), window) - stages_.begin();
    if (chosen_ == stages_.size() || loaded.input_channels() != kChannels)
      throw StateError("not this effect's");
    stage() = std::move(loaded);
  }

  bool has_learned() {
    return stage().counts().frames >= stage().config().window_frames && stage().marginal(0).ready();
  }

  LevelLimits follow(const std::array<float*, kControls>& controls) {
    const auto wanted = static_cast<std::size_t>(std::lround(read_control(controls[kWindow], 0, 2, 0)));
    if (std::exchange(chosen_, wanted) != wanted) stage().reset();
    return LevelLimits::for_gaussianizer(read_control(controls[kLevel], -60, -12, -24),
                                         read_control(controls[kBoost], 0, 60, 20));
  }

 private:
  /// One for each window, since none may be built while running.
  std::array<Gaussianizer, 3> stages_{Gaussianizer({.window_frames = 4096}),
                                      Gaussianizer({.window_frames = 32'768}),
                                      Gaussianizer({.window_frames = 262'144})};
  std::size_t chosen_ = 0;
};

template <std::size_t kCount>
class SeparatorEffect {
 public:
  static constexpr std::size_t kChannels = kCount;
  enum Control { kSeparated, kControls };

  explicit SeparatorEffect(double rate_hz) : stage_({.channels = kChannels, .rate_hz = rate_hz}) {}

  Separator& stage() { return stage_; }

  /// A state from another rate keeps that rate, which only sets how fast it goes on learning.
  void load(std::span<const std::byte> state) {
    stage_ = Separator::load(state);
    const SeparatorConfig& config = stage_.config();
    if (config.channels != kChannels || config.components != kChannels || config.model != Model::kLinear ||
        config.complex)
      throw StateError("not this effect's");
    stage_.stop_removing();
  }

  bool has_learned() { return stage_.status().locked; }

  LevelLimits follow(const std::array<float*, kControls>& controls) {
    if (controls[kSeparated] != nullptr) *controls[kSeparated] = stage_.status().separated ? 1 : 0;
    return LevelLimits::for_separator();
  }

 private:
  Separator stage_;
};

}  // namespace gaussline::lv2
