#include <array>
#include <cstdio>
#include <gaussline/gaussline.hpp>

int main() {  // Separates four channels of raw floats, from standard input to standard output.
  gaussline::Separator separator({.channels = 4, .rate_hz = 48'000});
  std::array<float, 1024> samples{};
  while (const std::size_t frames = std::fread(samples.data(), 4 * sizeof(float), 256, stdin)) {
    const auto block = gaussline::interleaved(samples.data(), frames, 4);
    separator.process(block, block);  // In place. It never allocates, locks or throws.
    std::fwrite(samples.data(), 4 * sizeof(float), frames, stdout);
  }
}
