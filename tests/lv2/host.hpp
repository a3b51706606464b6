// Loads the built plug-ins and runs one, as a host would.
#pragma once

#include <dlfcn.h>
#include <lv2/core/lv2.h>

#include <algorithm>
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

class Host {
 public:
  /// Places in `controls`.
  enum Control { kFreeze, kReset, kLevel, kBoost, kWindow, kSeparated = kLevel };

  explicit Host(std::size_t channels)
      : controls(channels == 1 ? std::vector<float>{0, 0, -24, 20, 0} : std::vector<float>{0, 0, 0}),
        plugin_(plugin_named(channels == 1 ? "gaussianizer" : "separator" + std::to_string(channels))),
        instance_(plugin_.instantiate(&plugin_, 48'000, "", nullptr)) {
    for (std::size_t i = 0; i < controls.size(); ++i)
      plugin_.connect_port(instance_, 2 * channels + i, &controls[i]);
    plugin_.activate(instance_);
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { plugin_.cleanup(instance_); }

  void restart() { plugin_.activate(instance_); }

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
  const LV2_Descriptor& plugin_;
  LV2_Handle instance_;
};

}  // namespace gaussline::test
