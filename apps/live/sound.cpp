#include "live/sound.hpp"

#include <RtAudio.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>
#include <tuple>
#include <utility>

#include "gaussline/io/errors.hpp"
#include "gaussline/views.hpp"

namespace gaussline::live {
namespace {

constexpr std::chrono::milliseconds kWatchEvery{20};
/// Counted in watches, not by the clock, so that suspending this process does not condemn the device.
constexpr int kMostSilentWatches = 500;
constexpr std::size_t kMostFailedTransfers = 16;
/// RtAudio gives PulseAudio no channel map, and the default ones end here.
constexpr std::size_t kMostPulseChannels = 6;

/// RtAudio reports a failed transfer on the device's thread, with no word of whose it was, and then calls
/// back with the old samples.
thread_local bool transfer_failed = false;

void note_failed_transfer(RtAudioError::Type /*type*/, const std::string& /*text*/) {
  transfer_failed = true;
}

std::vector<SoundDevice> devices_of(RtAudio::Api api) {
  RtAudio audio(api);
  audio.showWarnings(false);
  std::vector<SoundDevice> devices;
  for (unsigned index = 0, count = audio.getDeviceCount(); index < count; ++index) {
    const RtAudio::DeviceInfo info = audio.getDeviceInfo(index);
    if (info.inputChannels + info.outputChannels == 0) continue;
    devices.push_back({.system = RtAudio::getApiName(api),
                       .index = index,
                       .name = io::printable(info.name),
                       .inputs = info.inputChannels,
                       .outputs = info.outputChannels,
                       .rate_hz = static_cast<double>(info.preferredSampleRate),
                       .default_input = info.isDefaultInput,
                       .default_output = info.isDefaultOutput});
  }
  return devices;
}

std::vector<RtAudio::Api> sound_systems() {
  std::vector<RtAudio::Api> apis;
  RtAudio::getCompiledApi(apis);
  std::stable_partition(apis.begin(), apis.end(),
                        [](RtAudio::Api api) { return api == RtAudio::LINUX_PULSE; });
  return apis;
}

}  // namespace

std::vector<SoundDevice> sound_devices() {
  std::vector<SoundDevice> devices;
  for (const RtAudio::Api api : sound_systems())
    std::ranges::copy(devices_of(api), std::back_inserter(devices));
  return devices;
}

SoundDevice find_device(const std::string& wanted, Direction direction) {
  const bool capture = direction == Direction::kCapture;
  for (const RtAudio::Api api : sound_systems()) {
    for (const SoundDevice& device : devices_of(api)) {
      const bool is_default = capture ? device.default_input : device.default_output;
      const bool named = device.id() == wanted || device.name.find(wanted) != std::string::npos;
      if ((capture ? device.inputs : device.outputs) > 0 && (wanted == "default" ? is_default : named))
        return device;
    }
  }
  throw std::runtime_error(fmt::format("there is no sound {} called '{}'; see gaussline live --list-devices",
                                       capture ? "input" : "output", wanted));
}

struct SoundStream::Impl {
  Impl(const SoundDevice& device, std::size_t channel_count)
      : name(device.name), channels(channel_count), audio(RtAudio::getCompiledApiByName(device.system)) {}

  static int transfer(void* out, void* in, unsigned frames, double /*time_s*/, RtAudioStreamStatus status,
                      void* user) {
    Impl& self = *static_cast<Impl*>(user);
    const OutputView block =
        interleaved(static_cast<float*>(out != nullptr ? out : in), frames, self.channels);
    self.inside = true;
    self.called = true;
    if (std::exchange(transfer_failed, false)) {
      if (++self.failed_transfers >= kMostFailedTransfers) self.failed = true;
    } else if (!self.stopped && !self.failed) {
      const std::size_t lost_blocks = std::max<std::size_t>(self.failed_transfers, status != 0 ? 1 : 0);
      self.failed_transfers = 0;
      self.callback(block, lost_blocks * frames);
    } else {
      fill_frames(block, 0);
    }
    self.inside = false;
    constexpr int kAbort = 2;
    return self.failed ? kAbort : 0;
  }

  std::string name;
  std::size_t channels;
  unsigned block_frames = 0;
  Callback callback;
  std::size_t failed_transfers = 0;
  int silent_watches = 0;
  std::atomic<bool> called{false};
  std::atomic<bool> inside{false};
  std::atomic<bool> stopped{false};
  std::atomic<bool> failed{false};
  RtAudio audio;
};

SoundStream::SoundStream(const SoundDevice& device, Direction direction, std::size_t channels, double rate_hz,
                         std::size_t block_frames)
    : impl_(std::make_unique<Impl>(device, channels)) {
  if (device.system == "pulse" && channels > kMostPulseChannels) {
    throw std::runtime_error(
        fmt::format("at most {} channels of '{}' can be opened through PulseAudio; choose an alsa or jack "
                    "device, or give --input-channels",
                    kMostPulseChannels, device.name));
  }
  RtAudio::StreamParameters parameters{.deviceId = device.index,
                                       .nChannels = static_cast<unsigned>(channels)};
  RtAudio::StreamOptions options{.flags = RTAUDIO_SCHEDULE_REALTIME, .streamName = "gaussline"};
  const bool capture = direction == Direction::kCapture;
  impl_->block_frames = block_frames;
  impl_->audio.showWarnings(false);
  try {
    impl_->audio.openStream(capture ? nullptr : &parameters, capture ? &parameters : nullptr, RTAUDIO_FLOAT32,
                            std::lround(rate_hz), &impl_->block_frames, Impl::transfer, impl_.get(), &options,
                            note_failed_transfer);
  } catch (const RtAudioError& error) {
    throw std::runtime_error(fmt::format("cannot open '{}' with {} channels at {:g} Hz: {}", device.name,
                                         channels, rate_hz, error.what()));
  }
}

SoundStream::~SoundStream() {
  stop();
  // Closing waits for the device's thread, which a hung driver never gives back.
  if (impl_->silent_watches >= kMostSilentWatches) std::ignore = impl_.release();
}

std::size_t SoundStream::block_frames() const noexcept { return impl_->block_frames; }

void SoundStream::start(Callback callback) {
  impl_->callback = std::move(callback);
  impl_->audio.startStream();
}

void SoundStream::stop() noexcept {
  impl_->stopped = true;
  while (impl_->inside) std::this_thread::yield();
}

void SoundStream::watch() {
  std::this_thread::sleep_for(kWatchEvery);
  impl_->silent_watches = impl_->called.exchange(false) ? 0 : impl_->silent_watches + 1;
  if (impl_->failed || impl_->silent_watches >= kMostSilentWatches) {
    throw std::runtime_error(fmt::format("the sound device '{}' has {}", impl_->name,
                                         impl_->failed ? "gone away" : "stopped responding"));
  }
}

}  // namespace gaussline::live
