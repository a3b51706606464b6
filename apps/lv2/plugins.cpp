// The LV2 plug-ins. Their ports, in the order of the descriptions beside this file, are the audio inputs, the
// audio outputs, Freeze, Reset, and then each effect's own controls.
#include <lv2/core/lv2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <exception>
#include <utility>

#include "gaussline/gaussianizer.hpp"
#include "gaussline/level_guard.hpp"
#include "gaussline/separator.hpp"
#include "gaussline/views.hpp"

namespace gaussline::lv2 {
namespace {

/// Controls are read this often, counted from the start, so that the host's block size does not matter.
constexpr std::size_t kControlFrames = 256;

/// A host may leave a port unconnected, or give it any value.
float read_control(const float* port, float least, float most, float usual) {
  return port == nullptr || std::isnan(*port) ? usual : std::clamp(*port, least, most);
}

bool read_switch(const float* port) { return read_control(port, 0, 1, 0) > 0; }

class GaussianizerEffect {
 public:
  static constexpr std::size_t kChannels = 1;
  enum Control { kLevel, kBoost, kWindow, kControls };

  explicit GaussianizerEffect(double /*rate_hz*/) {}

  Gaussianizer& stage() { return stages_[chosen_]; }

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

  bool has_learned() { return stage_.status().locked; }

  LevelLimits follow(const std::array<float*, kControls>& controls) {
    if (controls[kSeparated] != nullptr) *controls[kSeparated] = stage_.status().separated ? 1 : 0;
    return LevelLimits::for_separator();
  }

 private:
  Separator stage_;
};

template <class Effect>
class Plugin {
 public:
  explicit Plugin(double rate_hz) : effect_(rate_hz), guard_(kChannels, rate_hz) {}

  void connect(std::size_t port, void* buffer) {
    auto* const data = static_cast<float*>(buffer);
    if (port < shared_ports_.size()) {
      shared_ports_[port] = data;
    } else if (port - shared_ports_.size() < controls_.size()) {
      controls_[port - shared_ports_.size()] = data;
    }
  }

  void activate() {
    effect_.stage().reset();
    guard_.reset();
    frames_ = 0;
    resetting_ = false;
  }

  void run(std::size_t frames) {
    if (std::count(shared_ports_.begin(), shared_ports_.begin() + 2 * kChannels, nullptr) > 0) return;
    const InputView in = planes(shared_ports_.data(), frames, kChannels);
    const OutputView out = planes(shared_ports_.data() + kChannels, frames, kChannels);
    // A press may last for one short block only.
    const bool was_pressed = std::exchange(resetting_, read_switch(shared_ports_[kResetPort]));
    if (resetting_ && !was_pressed) {
      effect_.stage().reset();
      frames_ = 0;
    }
    for (std::size_t done = 0; done < frames;) {
      if (frames_ % kControlFrames == 0) follow_controls();
      const std::size_t count = std::min(frames - done, kControlFrames - frames_ % kControlFrames);
      // Any output may share any input's buffer, and the guard needs the input afterwards.
      const OutputView kept = planar(kept_.data(), count, kChannels);
      copy_frames(in.slice(done, count), kept);
      effect_.stage().process(kept, out.slice(done, count));
      guard_.process(kept, out.slice(done, count), limits_);
      done += count;
      frames_ += count;
    }
  }

 private:
  static constexpr std::size_t kChannels = Effect::kChannels;
  static constexpr std::size_t kFreezePort = 2 * kChannels;
  static constexpr std::size_t kResetPort = kFreezePort + 1;

  void follow_controls() {
    limits_ = effect_.follow(controls_);
    // A session that is opened with Freeze on would otherwise stay silent.
    effect_.stage().freeze(read_switch(shared_ports_[kFreezePort]) && effect_.has_learned());
  }

  Effect effect_;
  LevelGuard guard_;
  LevelLimits limits_;
  std::array<float*, kResetPort + 1> shared_ports_{};
  std::array<float*, Effect::kControls> controls_{};
  std::array<float, kChannels * kControlFrames> kept_{};
  std::size_t frames_ = 0;
  bool resetting_ = false;
};

template <class Effect>
constexpr LV2_Descriptor describe(const char* uri) {
  using Self = Plugin<Effect>;
  return {.URI = uri,
          .instantiate = [](const LV2_Descriptor*, double rate_hz, const char*,
                            const LV2_Feature* const*) -> LV2_Handle {
            try {
              return new Self(rate_hz);
            } catch (const std::exception&) {
              return nullptr;
            }
          },
          .connect_port = [](LV2_Handle self, std::uint32_t port,
                             void* data) { static_cast<Self*>(self)->connect(port, data); },
          .activate = [](LV2_Handle self) { static_cast<Self*>(self)->activate(); },
          .run = [](LV2_Handle self, std::uint32_t frames) { static_cast<Self*>(self)->run(frames); },
          .deactivate = nullptr,
          .cleanup = [](LV2_Handle self) { delete static_cast<Self*>(self); },
          .extension_data = nullptr};
}

constexpr std::array kDescriptors{describe<GaussianizerEffect>("urn:gaussline:gaussianizer"),
                                  describe<SeparatorEffect<2>>("urn:gaussline:separator2"),
                                  describe<SeparatorEffect<4>>("urn:gaussline:separator4"),
                                  describe<SeparatorEffect<8>>("urn:gaussline:separator8")};

}  // namespace
}  // namespace gaussline::lv2

LV2_SYMBOL_EXPORT const LV2_Descriptor* lv2_descriptor(std::uint32_t index) {
  using gaussline::lv2::kDescriptors;
  return index < kDescriptors.size() ? &kDescriptors[index] : nullptr;
}
