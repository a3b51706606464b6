// The LV2 plug-ins. Their ports, in the order of the descriptions beside this file, are the audio inputs, the
// audio outputs, Freeze, Reset, and then each effect's own controls.
#include <lv2/atom/atom.h>
#include <lv2/core/lv2.h>
#include <lv2/core/lv2_util.h>
#include <lv2/state/state.h>
#include <lv2/urid/urid.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <string_view>
#include <utility>
#include <vector>

#include "effects.hpp"
#include "gaussline/views.hpp"
#include "twins.hpp"

namespace gaussline::lv2 {
namespace {

/// Controls are read this often, counted from the start, so that the host's block size does not matter.
constexpr std::size_t kControlFrames = 256;

constexpr const char* kStateKey = "urn:gaussline:state";

/// The host's numbers for two URIs: 0 if it has no urid:map, and so cannot keep a state.
struct Urids {
  explicit Urids(const LV2_Feature* const* features) {
    const auto* map = static_cast<const LV2_URID_Map*>(lv2_features_data(features, LV2_URID__map));
    if (map == nullptr) return;
    key = map->map(map->handle, kStateKey);
    chunk = map->map(map->handle, LV2_ATOM__Chunk);
  }

  LV2_URID key = 0;
  LV2_URID chunk = 0;
};

template <class Effect>
class Plugin {
 public:
  Plugin(double rate_hz, Urids urids) : urids_(urids), twins_(rate_hz), guard_(kChannels, rate_hz) {}

  void connect(std::size_t port, void* buffer) {
    auto* const data = static_cast<float*>(buffer);
    if (port < shared_ports_.size()) {
      shared_ports_[port] = data;
    } else if (port - shared_ports_.size() < controls_.size()) {
      controls_[port - shared_ports_.size()] = data;
    }
  }

  void activate() {
    try {
      start(restored_);
    } catch (const std::exception&) {
      return;  // Out of memory, with no way to say so. It carries on from where it was.
    }
  }

  void run(std::size_t frames) {
    if (frames > 0 && std::count(shared_ports_.begin(), shared_ports_.begin() + 2 * kChannels, nullptr) > 0)
      return;
    twins_.run([&](Effect& heard, Effect* spare) {
      follow_reset(heard, spare);
      play(heard, urids_.key == 0 ? nullptr : spare, frames);
    });
  }

  LV2_State_Status save(LV2_State_Store_Function store, LV2_State_Handle host) try {
    if (urids_.key == 0) return LV2_STATE_ERR_NO_FEATURE;
    const std::vector<std::byte> state = twins_.save();
    return store(host, urids_.key, state.data(), state.size(), urids_.chunk,
                 LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE);
  } catch (const std::exception&) {
    return LV2_STATE_ERR_UNKNOWN;
  }

  LV2_State_Status restore(LV2_State_Retrieve_Function retrieve, LV2_State_Handle host) try {
    if (urids_.key == 0) return LV2_STATE_ERR_NO_FEATURE;
    std::size_t size = 0;
    std::uint32_t type = 0;
    std::uint32_t flags = 0;
    const auto* bytes = static_cast<const std::byte*>(retrieve(host, urids_.key, &size, &type, &flags));
    if (bytes != nullptr && (type != urids_.chunk || size == 0)) return LV2_STATE_ERR_BAD_TYPE;
    // No state at all is how a host asks for a fresh start.
    std::vector<std::byte> state(bytes, bytes == nullptr ? bytes : bytes + size);
    start(state);
    restored_ = std::move(state);
    return LV2_STATE_SUCCESS;
  } catch (const std::exception&) {
    return LV2_STATE_ERR_UNKNOWN;
  }

 private:
  static constexpr std::size_t kChannels = Effect::kChannels;
  static constexpr std::size_t kFreezePort = 2 * kChannels;
  static constexpr std::size_t kResetPort = kFreezePort + 1;

  void start(std::span<const std::byte> state) {
    twins_.start(state);
    guard_.reset();
    frames_ = 0;
    resetting_ = reset_owed_ = false;
  }

  /// At once, since a press may last for one short block only.
  void follow_reset(Effect& heard, Effect* spare) {
    const bool was_pressed = std::exchange(resetting_, read_switch(shared_ports_[kResetPort]));
    const bool due = (resetting_ && !was_pressed) || (reset_owed_ && spare != nullptr);
    if (!due) return;
    heard.stage().reset();
    if (spare != nullptr) spare->stage().reset();
    reset_owed_ = spare == nullptr;
    frames_ = 0;
  }

  void follow_controls(Effect& heard, Effect* spare) {
    for (Effect* const effect : {spare, &heard}) {
      if (effect == nullptr) continue;
      limits_ = effect->follow(controls_);
      // A project that is opened with Freeze on and no state would otherwise stay silent.
      effect->stage().freeze(read_switch(shared_ports_[kFreezePort]) && effect->has_learned());
    }
  }

  void play(Effect& heard, Effect* spare, std::size_t frames) {
    if (frames == 0) follow_controls(heard, spare);
    const InputView in = planes(shared_ports_.data(), frames, kChannels);
    const OutputView out = planes(shared_ports_.data() + kChannels, frames, kChannels);
    for (std::size_t done = 0; done < frames;) {
      if (frames_ % kControlFrames == 0) follow_controls(heard, spare);
      const std::size_t count = std::min(frames - done, kControlFrames - frames_ % kControlFrames);
      // Any output may share any input's buffer, and the guard needs the input afterwards.
      const OutputView kept = planar(kept_.data(), count, kChannels);
      copy_frames(in.slice(done, count), kept);
      if (spare != nullptr) spare->stage().process(kept, out.slice(done, count));
      heard.stage().process(kept, out.slice(done, count));
      guard_.process(kept, out.slice(done, count), limits_);
      done += count;
      frames_ += count;
    }
  }

  Urids urids_;
  Twins<Effect> twins_;
  /// Where each activation starts from. Empty for a fresh start.
  std::vector<std::byte> restored_;
  LevelGuard guard_;
  LevelLimits limits_;
  std::array<float*, kResetPort + 1> shared_ports_{};
  std::array<float*, Effect::kControls> controls_{};
  std::array<float, kChannels * kControlFrames> kept_{};
  std::size_t frames_ = 0;
  bool resetting_ = false;
  /// Reset was pressed while the spare was being saved.
  bool reset_owed_ = false;
};

template <class Self>
const void* extension_of(const char* uri) {
  static constexpr LV2_State_Interface kState{
      .save = [](LV2_Handle self, LV2_State_Store_Function store, LV2_State_Handle host, std::uint32_t,
                 const LV2_Feature* const*) { return static_cast<Self*>(self)->save(store, host); },
      .restore = [](LV2_Handle self, LV2_State_Retrieve_Function retrieve, LV2_State_Handle host,
                    std::uint32_t,
                    const LV2_Feature* const*) { return static_cast<Self*>(self)->restore(retrieve, host); }};
  return std::string_view(uri) == LV2_STATE__interface ? &kState : nullptr;
}

template <class Effect>
constexpr LV2_Descriptor describe(const char* uri) {
  using Self = Plugin<Effect>;
  return {.URI = uri,
          .instantiate = [](const LV2_Descriptor*, double rate_hz, const char*,
                            const LV2_Feature* const* features) -> LV2_Handle {
            try {
              return new Self(rate_hz, Urids(features));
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
          .extension_data = extension_of<Self>};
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
