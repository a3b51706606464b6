// The analyser's cost, and a sweep of drive levels beside simulating each level.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "gaussline/filters.hpp"
#include "gaussline/price.hpp"
#include "kernels/kernels.hpp"
#include "price/test_signals.hpp"

namespace gaussline {
namespace {

constexpr std::size_t kMinute = 60 * 48'000;
constexpr int kDriveLevels = 100;

/// A minute of speech at 48 kHz, or of white noise, which spreads over the whole lag table.
const std::vector<float>& minute_of(bool speech) {
  static const std::vector<float> noise = test::gaussian_ar1(0, kMinute, 1);
  static const std::vector<float> talk = [] {
    const std::vector<float> slow = test::speech(0, kMinute / 6 + 1000);
    Resampler resampler({.input_rate_hz = 8000, .output_rate_hz = 48'000});
    std::vector<float> fast(resampler.max_output_frames(slow.size()));
    resampler.process(interleaved(slow, 1), interleaved(fast, 1));
    fast.resize(kMinute);
    return fast;
  }();
  return speech ? talk : noise;
}

double drive_db_at(int level) { return -20 + 0.3 * level; }

std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

void price_stream(benchmark::State& state, PriceConfig config) {
  constexpr std::size_t kBlock = 256;
  const InputView all = interleaved(minute_of(state.range(0) != 0), config.channels);
  config.window_frames = state.range(1);
  const std::size_t before = heap_bytes();
  PriceAnalyser analyser(config);
  state.counters["MB"] = static_cast<double>(heap_bytes() - before) / 1e6;
  // Each block's best time over the passes, so that the worst is the work's and not the scheduler's.
  std::vector<double> block_us(all.frames() / kBlock, 1e9);
  for ([[maybe_unused]] auto pass : state) {
    analyser.reset();
    auto last = std::chrono::steady_clock::now();
    for (std::size_t k = 0; k < block_us.size(); ++k) {
      analyser.process(all.slice(k * kBlock, kBlock));
      const auto now = std::chrono::steady_clock::now();
      block_us[k] = std::min(block_us[k], std::chrono::duration<double, std::micro>(now - last).count());
      last = now;
    }
  }
  state.counters["worst_block_us"] = *std::max_element(block_us.begin() + 1, block_us.end());
  state.counters["per_sample"] = {
      kMinute, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void stream_cases(benchmark::internal::Benchmark* cases) {
  cases->ArgNames({"speech", "window"})
      ->ArgsProduct({{0, 1}, {1 << 17}})
      ->Args({1, 1 << 14})
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(price_stream, theorem, PriceConfig{.method = PriceMethod::kTheorem})->Apply(stream_cases);
BENCHMARK_CAPTURE(price_stream, lag_table, PriceConfig{})->Apply(stream_cases);
BENCHMARK_CAPTURE(price_stream, iq_lag_table, PriceConfig{.channels = 2, .complex = true})
    ->Apply(stream_cases);

/// From the samples to every level's answer: with no lags the SDR, and with them the spectra too.
void price_sweep_predicted(benchmark::State& state) {
  const auto lags = static_cast<std::size_t>(state.range(0));
  const InputView all = interleaved(minute_of(true), 1);
  for ([[maybe_unused]] auto pass : state) {
    PriceAnalyser analyser({.lags = lags, .window_frames = kWholeStream});
    analyser.process(all);
    analyser.freeze();
    const SignalModel model = analyser.snapshot().model();
    for (int level = 0; level < kDriveLevels; ++level) {
      const Device device = devices::clipper(1).driven(drive_db_at(level));
      benchmark::DoNotOptimize(lags == 0 ? model.levels(device).sdr_db : model.predict(device).levels.sdr_db);
    }
  }
}

/// The same answers from a clipper, the cheapest device to simulate, in floats and the widest vectors. The
/// distortion's spectrum needs the gain first, so it takes a second pass.
void price_sweep_simulated(benchmark::State& state) {
  constexpr std::size_t kRun = 1920;
  const std::vector<float>& x = minute_of(true);
  std::array<float, kLagsAtOnce + kRun> y{};
  for ([[maybe_unused]] auto pass : state) {
    for (int level = 0; level < kDriveLevels; ++level) {
      const auto drive = static_cast<float>(std::pow(10, drive_db_at(level) / 20));
      const auto clip = [drive](float sample) { return std::min(std::max(drive * sample, -1.0F), 1.0F); };
      std::array<double, 3> moments{};
      for (const float* run = x.data(); run != x.data() + kMinute; run += kRun) {
        float sum = 0;
        float power = 0;
        float cross = 0;
#pragma omp simd reduction(+ : sum, power, cross) simdlen(16)
        for (std::size_t t = 0; t < kRun; ++t) {
          const float output = clip(run[t]);
          sum += output;
          power += output * output;
          cross += output * run[t];
        }
        moments = {moments[0] + sum, moments[1] + power, moments[2] + cross};
      }
      benchmark::DoNotOptimize(moments);
      if (state.range(0) == 0) continue;
      for (const float gain : {0.0F, static_cast<float>(moments[2] / kMinute)}) {
        std::array<double, kLagsAtOnce> products{};
        for (const float* run = x.data(); run != x.data() + kMinute; run += kRun) {
          std::copy(y.end() - kLagsAtOnce, y.end(), y.begin());
          for (std::size_t t = 0; t < kRun; ++t) y[kLagsAtOnce + t] = clip(run[t]) - gain * run[t];
          kernels().correlate(&y[kLagsAtOnce], &y[kLagsAtOnce - 1], kRun, products);
        }
        benchmark::DoNotOptimize(products);
      }
    }
  }
}

BENCHMARK(price_sweep_predicted)->ArgName("lags")->Arg(0)->Arg(64)->Unit(benchmark::kMillisecond);
BENCHMARK(price_sweep_simulated)->ArgName("lags")->Arg(0)->Arg(64)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gaussline
