// Times the stages on one thread. Each run starts from a new stage, so the searches are counted.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>

#include "bench/wide_tree_rank.hpp"
#include "gaussline/gaussline.hpp"
#include "support/signals.hpp"

namespace gaussline::test {
namespace {

enum class Input { kNoise, kSpeech, kSilence, kRadio };

/// Interleaved. Speech is three talkers from different places in their recordings. Radio is QPSK.
std::vector<float> make_input(Input input, std::size_t channels, std::size_t frames) {
  Random random(channels);
  Signal s = sources(std::vector(channels, channels == 1 ? Shape::kNormal : Shape::kLaplace), frames, random);
  if (input == Input::kSpeech) {
    const Signal speech = talkers(3, 104000);
    for (std::size_t c = 0; c < channels; ++c) {
      for (std::size_t t = 0; t < frames; ++t) s[c][t] = speech[c % 3][(t + c / 3 * 4999) % speech.frames];
    }
  }
  Table mixing = random_mixing(channels, random);
  if (input == Input::kRadio) {
    for (float& sample : s.samples)
      sample = std::copysign(1.0F, sample) + 0.05F * static_cast<float>(random.normal());
    for (std::size_t i = 0; i < channels; i += 2) {
      for (std::size_t j = 0; j < channels; ++j)
        mixing[i + 1][j ^ 1] = j % 2 == 0 ? mixing[i][j] : -mixing[i][j];
    }
  }
  const Signal x = mix(mixing, s);
  std::vector<float> samples(channels * frames);
  for (std::size_t i = 0; i < samples.size() && input != Input::kSilence; ++i)
    samples[i] = x[i % channels][i / channels];
  return samples;
}

void report_per_frame(benchmark::State& state, std::size_t frames) {
  state.counters["per_frame"] = {static_cast<double>(frames),
                                 benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

struct Job {
  Input input = Input::kNoise;
  std::size_t channels = 1;
  std::size_t block = 4096;
  std::size_t frames = 1 << 19;
};

/// The least of several repetitions is the one that other programs disturbed least.
void add(const std::string& name, auto run) {
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Unit(benchmark::kMillisecond)
      ->MinTime(0.05)
      ->Repetitions(5)
      ->ComputeStatistics("least", [](const std::vector<double>& values) { return std::ranges::min(values); })
      ->ReportAggregatesOnly();
}

std::string name_of(const std::string& stage, const Job& job) {
  constexpr std::array kInputs{"noise", "speech", "silence", "radio"};
  return stage + "/" + kInputs[static_cast<int>(job.input)] + "/channels:" + std::to_string(job.channels) +
         "/block:" + std::to_string(job.block);
}

void time_stage(const std::string& stage_name, Job job, auto make_stage) {
  add(name_of(stage_name, job), [=, samples = std::vector<float>()](benchmark::State& state) mutable {
    if (samples.empty()) samples = make_input(job.input, job.channels, job.frames);
    const InputView in = interleaved(samples, job.channels);
    std::vector<float> out(job.block * job.channels);
    for ([[maybe_unused]] auto run : state) {
      auto stage = make_stage(job.channels);
      for (std::size_t t = 0; t < job.frames; t += job.block) {
        stage.process(in.slice(t, job.block), interleaved(out, job.channels));
      }
      benchmark::DoNotOptimize(out.data());
    }
    report_per_frame(state, job.frames);
  });
}

struct RollingRank {
  void process(InputView in, OutputView out) { tree.process(in.channel(0), out.channel(0), in.frames()); }
  WideTreeRank tree{4096, 12};
};

/// Each 64-frame block's least time over the replays, and the worst of those. The mixture jumps half way.
void worst_block(benchmark::State& state, Input input, std::size_t channels) {
  constexpr std::size_t kBlock = 64;
  std::vector<float> samples = make_input(input, channels, 1 << 17);
  std::ranges::reverse(std::span(samples).subspan(samples.size() / 2));
  const InputView in = interleaved(samples, channels);
  std::vector<float> out(kBlock * channels);
  std::vector<double> least_us(in.frames() / kBlock, 1e9);
  for ([[maybe_unused]] auto run : state) {
    Separator separator({.channels = channels});
    for (std::size_t block = 0; block < least_us.size(); ++block) {
      const auto start = std::chrono::steady_clock::now();
      separator.process(in.slice(block * kBlock, kBlock), interleaved(out, channels));
      const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
      least_us[block] = std::min(least_us[block], took.count());
    }
  }
  state.counters["worst_us"] = std::ranges::max(least_us);
}

void register_all() {
  const auto gaussianizer = [](std::size_t channels) { return Gaussianizer({.channels = channels}); };
  const auto whitener = [](std::size_t channels) { return Whitener({.channels = channels}); };
  const auto separator = [](double rate_hz, Model model = Model::kLinear) {
    return [=](std::size_t channels) {
      return Separator({.channels = channels, .rate_hz = rate_hz, .model = model});
    };
  };
  for (const Input input : {Input::kNoise, Input::kSpeech}) {
    // Copied, since building its probit table is no part of its work.
    time_stage("rolling_rank", {.input = input}, [fresh = RollingRank()](std::size_t) { return fresh; });
    time_stage("gaussianizer", {.input = input}, gaussianizer);
    for (const std::size_t channels : {2, 8})
      time_stage("separator", {input, channels, 4096, 1 << 20}, separator(48000));
    time_stage("separator", {input, 64, 4096, 1 << 18}, separator(48000));
    benchmark::RegisterBenchmark(name_of("worst_block", {input, 8, 64}).c_str(), worst_block, input, 8)
        ->Unit(benchmark::kMillisecond)
        ->Iterations(9);
  }
  for (const Job job :
       {Job{Input::kNoise, 8}, {Input::kNoise, 8, 64}, {Input::kNoise, 8, 1}, {Input::kSilence, 8}}) {
    time_stage("gaussianizer", job, gaussianizer);
    time_stage("whitener", job, whitener);
    time_stage("homomorphic", job, separator(48000, Model::kHomomorphic));
  }
  for (const Job job :
       {Job{Input::kNoise, 8, 64}, {Input::kNoise, 8, 1}, {Input::kNoise, 9}, {Input::kSilence, 8}}) {
    time_stage("separator", job, separator(48000));
  }
  for (const Input input : {Input::kNoise, Input::kSpeech})
    time_stage("post_nonlinear", {input, 4, 4096, 1 << 20}, separator(48000, Model::kPostNonlinear));
  time_stage("removing", {Input::kNoise, 8, 4096, 1 << 20}, [](std::size_t channels) {
    Separator remover({.channels = channels});
    remover.remove(std::array<std::size_t, 1>{0});
    return remover;
  });
  time_stage("complex", {Input::kRadio, 8, 4096, 1 << 20}, [](std::size_t channels) {
    return Separator({.channels = channels, .rate_hz = 2e7, .complex = true});
  });
  time_stage("separator_1kHz", {Input::kNoise, 256, 64, 1 << 15}, separator(1000));
}

}  // namespace
}  // namespace gaussline::test

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  gaussline::test::register_all();
  benchmark::RunSpecifiedBenchmarks();
}
