// Loads the built plug-ins and runs one, as a host would.
#pragma once

#include <dlfcn.h>
#include <lv2/core/lv2.h>
#include <lv2/state/state.h>
#include <lv2/urid/urid.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/allocations.hpp"
#include "support/signals.hpp"

namespace gaussline::test {

inline const LV2_Descriptor& plugin_named(const std::string& name) {
  static void* const library = dlopen(GAUSSLINE_PLUGINS, RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  const auto descriptor = reinterpret_cast<LV2_Descriptor_Function>(dlsym(library, "lv2_descriptor"));
  for (std::uint32_t index = 0; descriptor(index) != nullptr; ++index) {
    if (descriptor(index)->URI == "urn:gaussline:" + name) return *descriptor(index);
  }
  throw std::runtime_error("no plug-in is called " + name);
}

inline LV2_URID urid_of(const std::string& uri) {
  static std::vector<std::string> uris;
  if (std::ranges::count(uris, uri) == 0) uris.push_back(uri);
  return std::ranges::find(uris, uri) - uris.begin() + 1;
}

/// What a project holds for a plug-in.
struct Property {
  LV2_URID key = 0;
  std::vector<std::byte> bytes{};
  LV2_URID type = 0;
  std::uint32_t flags = 0;
};

class Host {
 public:
  /// Places in `controls`.
  enum Control { kFreeze, kReset, kLevel, kBoost, kWindow, kSeparated = kLevel };

  struct Options {
    double rate_hz = 48'000;
    bool active = true;
    bool maps_uris = true;
  };

  explicit Host(std::size_t channels) : Host(channels, {}) {}
  Host(std::size_t channels, Options options)
      : controls(channels == 1 ? std::vector<float>{0, 0, -24, 20, 0} : std::vector<float>{0, 0, 0}),
        plugin_(plugin_named(channels == 1 ? "gaussianizer" : "separator" + std::to_string(channels))) {
    LV2_URID_Map map{nullptr, [](LV2_URID_Map_Handle, const char* uri) { return urid_of(uri); }};
    const LV2_Feature feature{LV2_URID__map, &map};
    const std::array<const LV2_Feature*, 2> features{options.maps_uris ? &feature : nullptr, nullptr};
    instance_ = plugin_.instantiate(&plugin_, options.rate_hz, "", features.data());
    for (std::size_t i = 0; i < controls.size(); ++i)
      plugin_.connect_port(instance_, 2 * channels + i, &controls[i]);
    if (options.active) plugin_.activate(instance_);
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { plugin_.cleanup(instance_); }

  void restart() { plugin_.activate(instance_); }

  void run_no_frames() { plugin_.run(instance_, 0); }

  /// Empty if the plug-in refuses.
  Property save() {
    const auto store = [](LV2_State_Handle to, LV2_URID key, const void* value, std::size_t size,
                          LV2_URID type, std::uint32_t flags) {
      const auto* bytes = static_cast<const std::byte*>(value);
      *static_cast<Property*>(to) = {key, {bytes, bytes + size}, type, flags};
      return LV2_STATE_SUCCESS;
    };
    Property property;
    state().save(instance_, store, &property, 0, nullptr);
    return property;
  }

  LV2_State_Status restore(Property property) {
    const auto retrieve = [](LV2_State_Handle from, LV2_URID key, std::size_t* size, LV2_URID* type,
                             std::uint32_t* flags) -> const void* {
      const Property& held = *static_cast<Property*>(from);
      *size = held.bytes.size();
      *type = held.type;
      *flags = held.flags;
      return key == held.key ? held.bytes.data() : nullptr;
    };
    return state().restore(instance_, retrieve, &property, 0, nullptr);
  }

  /// In place, with each output in the buffer of the next input.
  Signal run(const Signal& in, std::size_t block = 480) {
    Signal buffers = in;
    const std::size_t channels = in.channels;
    for (std::size_t c = 0; c < channels; ++c) std::ranges::copy(in[(c + 1) % channels], buffers[c].begin());
    allocations += allocations_in([&] {
                     for (std::size_t t = 0; t < in.frames; t += block) {
                       for (std::size_t c = 0; c < channels; ++c) {
                         plugin_.connect_port(instance_, (c + 1) % channels, &buffers[c][t]);
                         plugin_.connect_port(instance_, channels + c, &buffers[c][t]);
                       }
                       plugin_.run(instance_, std::min(block, in.frames - t));
                     }
                   }).calls;
    return buffers;
  }

  std::vector<float> controls;
  std::size_t allocations = 0;

 private:
  [[nodiscard]] const LV2_State_Interface& state() const {
    return *static_cast<const LV2_State_Interface*>(plugin_.extension_data(LV2_STATE__interface));
  }

  const LV2_Descriptor& plugin_;
  LV2_Handle instance_;
};

}  // namespace gaussline::test
