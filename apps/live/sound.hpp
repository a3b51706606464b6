// Sound devices, through RtAudio.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"

namespace gaussline::live {

enum class Direction { kCapture, kPlayback };

struct SoundDevice {
  /// "pulse", "alsa" or "jack".
  std::string system;
  unsigned index = 0;
  std::string name;
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  double rate_hz = 0;
  bool default_input = false;
  bool default_output = false;

  [[nodiscard]] std::string id() const { return system + ':' + std::to_string(index); }
};

/// A sound server's come first, since it usually holds the hardware.
[[nodiscard]] std::vector<SoundDevice> sound_devices();

/// By "default", an id, or part of a name. Throws std::runtime_error if there is none.
[[nodiscard]] SoundDevice find_device(const std::string& wanted, Direction direction);

class SoundStream {
 public:
  /// Runs on the device's thread, to read or fill the block. `lost_frames` came just before it; where the
  /// driver does not say how many, it is one block.
  using Callback = std::function<void(OutputView block, std::size_t lost_frames)>;

  /// Throws std::runtime_error.
  SoundStream(const SoundDevice& device, Direction direction, std::size_t channels, double rate_hz,
              std::size_t block_frames);
  SoundStream(const SoundStream&) = delete;
  SoundStream& operator=(const SoundStream&) = delete;
  ~SoundStream();

  /// The device may not grant what was asked.
  [[nodiscard]] std::size_t block_frames() const noexcept;
  void start(Callback callback);
  /// Once it returns, the callback is not running and never will.
  void stop() noexcept;
  /// Waits a moment. Throws std::runtime_error once the device has failed, or has long been silent.
  void watch();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gaussline::live
