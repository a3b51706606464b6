// Separates two channels inside an audio callback, and tells another thread how it is going. A thread that
// moves raw floats from standard input to standard output stands in for the sound card.
#include <array>
#include <atomic>
#include <cstdio>
#include <gaussline/gaussline.hpp>
#include <gaussline/level_guard.hpp>
#include <gaussline/views.hpp>
#include <thread>

namespace {

constexpr std::size_t kChannels = 2;
constexpr std::size_t kBlockFrames = 64;
constexpr double kRateHz = 48'000;

/// Everything is allocated here, before the stream starts.
struct Effect {
  /// Nothing in it allocates, locks or throws. The buffers are the driver's, one for each channel.
  void callback(const float* const* inputs, float* const* outputs, std::size_t frames) noexcept {
    const auto in = gaussline::planes(inputs, frames, kChannels);
    const auto out = gaussline::planes(outputs, frames, kChannels);
    separator.process(in, out);
    guard.process(in, out, gaussline::LevelLimits::for_separator());
    separated = separator.status().separated;
  }

  gaussline::Separator separator{{.channels = kChannels, .rate_hz = kRateHz}};
  gaussline::LevelGuard guard{kChannels, kRateHz};
  /// Other threads read this, and leave the separator alone.
  std::atomic<bool> separated = false;
};

void act_as_sound_card(Effect& effect) {
  std::array<float, kChannels * kBlockFrames> wire{};
  std::array<std::array<float, kBlockFrames>, 2 * kChannels> buffers{};
  const std::array inputs{buffers[0].data(), buffers[1].data()};
  const std::array outputs{buffers[2].data(), buffers[3].data()};
  while (const std::size_t frames = std::fread(wire.data(), kChannels * sizeof(float), kBlockFrames, stdin)) {
    const auto block = gaussline::interleaved(wire.data(), frames, kChannels);
    gaussline::copy_frames(block, gaussline::planes(inputs.data(), frames, kChannels));
    effect.callback(inputs.data(), outputs.data(), frames);
    gaussline::copy_frames(gaussline::planes(outputs.data(), frames, kChannels), block);
    std::fwrite(wire.data(), kChannels * sizeof(float), frames, stdout);
  }
}

}  // namespace

int main() {
  Effect effect;
  std::thread(act_as_sound_card, std::ref(effect)).join();
  std::fputs(effect.separated ? "separated\n" : "not separated\n", stderr);
}
