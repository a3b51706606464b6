// Times each stage through the C interface and through C++, in turns on the same samples, and prints the
// least CPU time of each.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <stdexcept>

#include "gaussline/gaussline.h"
#include "gaussline/gaussline.hpp"
#include "support/signals.hpp"

namespace gaussline::test {
namespace {

constexpr std::size_t kChannels = 8;
constexpr std::size_t kFrames = 1 << 17;
constexpr int kTurns = 15;

double ns_a_frame(std::size_t block, auto process) {
  const std::clock_t start = std::clock();
  for (std::size_t first = 0; first < kFrames; first += block) {
    if (!process(first)) throw std::logic_error("a block was refused");
  }
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kFrames;
}

void compare(const char* name, gaussline_kind kind, auto stage, const std::vector<float>& in) {
  const std::vector<std::byte> state = stage.save();
  std::vector<float> out(in.size());
  for (const std::size_t block : {kFrames, std::size_t{64}}) {
    double through_cpp = 1e30;
    double through_c = 1e30;
    for (int turn = 0; turn < kTurns; ++turn) {
      gaussline_stage* handle = nullptr;
      gaussline_status status{};
      gaussline_load(kind, state.data(), state.size(), &handle);
      gaussline_get_status(handle, &status);
      const std::size_t outputs = status.output_channels;
      const auto c = [&](std::size_t first) {
        return gaussline_process(handle, &in[first * kChannels], kChannels, out.data(), outputs, block) ==
               GAUSSLINE_OK;
      };
      through_c = std::min(through_c, ns_a_frame(block, c));
      gaussline_destroy(handle);

      stage = decltype(stage)::load(state);
      const auto cpp = [&](std::size_t first) {
        return stage.process(interleaved(in, kChannels).slice(first, block),
                             interleaved(out.data(), block, outputs));
      };
      through_cpp = std::min(through_cpp, ns_a_frame(block, cpp));
    }
    std::printf("%-13s blocks of %6zu: C++ %6.1f ns a frame, C %6.1f, ratio %.3f\n", name, block, through_cpp,
                through_c, through_c / through_cpp);
  }
}

void compare_all() {
  Random random(1);
  const Signal x = mix(random_mixing(kChannels, random),
                       sources(std::vector(kChannels, Shape::kLaplace), kFrames, random));
  std::vector<float> in(x.samples.size());
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = x[i % kChannels][i / kChannels];
  compare("Gaussianizer", GAUSSLINE_GAUSSIANIZER, Gaussianizer({.channels = kChannels}), in);
  compare("Whitener", GAUSSLINE_WHITENER, Whitener({.channels = kChannels}), in);
  compare("Separator", GAUSSLINE_SEPARATOR, Separator({.channels = kChannels}), in);
  compare("PriceAnalyser", GAUSSLINE_PRICE, PriceAnalyser({.channels = kChannels}), in);
  compare("Density", GAUSSLINE_DENSITY, Density({.channels = kChannels}), in);
  Classifier classifier({.channels = kChannels, .labels = {"a", "b"}});
  for (const std::size_t index : {0, 1}) classifier.learn(x.view().slice(1000 * index, 1000), index);
  compare("Classifier", GAUSSLINE_CLASSIFIER, std::move(classifier), in);
}

}  // namespace
}  // namespace gaussline::test

int main() try { gaussline::test::compare_all(); } catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
