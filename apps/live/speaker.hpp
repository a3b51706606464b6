#pragma once

#include <atomic>
#include <string>
#include <thread>

#include "gaussline/runtime.hpp"
#include "live/sound.hpp"

namespace gaussline::live {

/// Plays a runtime's one result channel. If the device goes away it says so, and the stream carries on.
class Speaker {
 public:
  /// Throws std::runtime_error.
  Speaker(const std::string& device, double rate_hz, Runtime& runtime);

  [[nodiscard]] bool failed() const noexcept { return failed_; }

 private:
  Speaker(const SoundDevice& device, double rate_hz, Runtime& runtime);

  SoundStream stream_;
  std::atomic<bool> failed_{false};
  std::jthread watcher_;
};

}  // namespace gaussline::live
