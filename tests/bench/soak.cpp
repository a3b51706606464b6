// Runs more than 2^32 frames through the Gaussianizer and the Separator. It fails if quality falls off or
// memory grows.
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>

#include "gaussline/gaussline.hpp"
#include "support/measures.hpp"

namespace {

long peak_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

int main() {
  using namespace gaussline::test;
  constexpr std::size_t kBlock = 1 << 16;
  constexpr std::uint64_t kFrames = (std::uint64_t{1} << 32) + (1 << 28);
  constexpr std::uint64_t kReportFrames = 1 << 28;

  // Blocks pair stretches of two long sources at random, so that the stream does not repeat.
  Random random(1);
  const Signal pool = sources({Shape::kLaplace, Shape::kUniform}, 1 << 22, random);
  Signal s(2, kBlock);
  Signal x(2, kBlock);
  Signal gaussian(2, kBlock);
  Signal separated(2, kBlock);
  gaussline::Gaussianizer gaussianizer({.channels = 2});
  gaussline::Separator separator({.channels = 2});
  long first_kib = 0;
  bool sound = true;
  for (std::uint64_t frames = kBlock; frames <= kFrames; frames += kBlock) {
    for (std::size_t c = 0; c < 2; ++c) {
      std::ranges::copy(pool[c].subspan(random.next() % (pool.frames - kBlock), kBlock), s[c].begin());
    }
    for (std::size_t t = 0; t < kBlock; ++t) {
      x[0][t] = s[0][t] + 0.6F * s[1][t] + 3;
      x[1][t] = 0.5F * s[0][t] - s[1][t];
    }
    gaussianizer.process(x.view(), gaussian.view());
    separator.process(x.view(), separated.view());
    if (frames % kReportFrames != 0) continue;
    const double distance = distance_from_normal(gaussian[0]);
    const double db = separation_db(separated, s, 0, kBlock);
    const long kib = peak_kib();
    if (frames <= 2 * kReportFrames) first_kib = kib;  // the first report allocates for itself
    std::printf("%11llu frames: KS %.4f, %.1f dB, peak %ld KiB\n", static_cast<unsigned long long>(frames),
                distance, db, kib);
    std::fflush(stdout);
    sound = sound && distance < 0.008 && db > 60 && kib == first_kib;
  }
  sound = sound && separator.status().counts.frames == kFrames && gaussianizer.counts().frames == kFrames;
  std::puts(sound ? "passed" : "FAILED");
  return sound ? 0 : 1;
}
