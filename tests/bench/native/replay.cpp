// Replays samples through a saved stage, by way of C++ or C, and times it.
#include <hwy/targets.h>
#include <malloc.h>

#include <array>
#include <vector>

#include "cpu_seconds.hpp"
#include "gaussline/gaussline.h"
#include "gaussline/gaussline.hpp"
#include "kernels/kernels.hpp"

namespace gaussline::test {

/// native.py has the same fields.
struct Replay {
  std::int64_t kind;
  const std::byte* state;
  std::size_t state_bytes;
  /// A whole number of blocks, one after another. If `planar`, each is planar by itself.
  const float* samples;
  std::size_t frames;
  std::size_t channels;
  std::size_t outputs;
  std::size_t block;
  std::size_t passes;
  bool planar;
  bool through_c;
  /// A Highway target, or 0 for the best.
  std::int64_t instruction_set;
  /// Null, or a place for the time at which each block ends. Reading the clock adds about a microsecond.
  double* block_ends;
  double cpu_seconds;
  /// What the stage holds on the heap.
  std::size_t bytes_at_start;
  std::size_t bytes_at_end;
};

namespace {

std::size_t heap_in_use() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

/// `process` takes a block's first sample.
bool time_blocks(Replay& job, auto process) {
  bool accepted = true;
  const double start = cpu_seconds();
  for (std::size_t pass = 0; pass < job.passes; ++pass) {
    for (std::size_t first = 0; first < job.frames; first += job.block) {
      accepted &= process(job.samples + first * job.channels);
      if (job.block_ends != nullptr) job.block_ends[first / job.block] = cpu_seconds() - start;
    }
  }
  job.cpu_seconds = cpu_seconds() - start;
  return accepted;
}

template <class Stage>
bool replay_cpp(Replay& job, float* out) {
  const std::size_t before = heap_in_use();
  Stage stage = Stage::load({job.state, job.state_bytes});
  job.bytes_at_start = heap_in_use() - before;
  const bool accepted = time_blocks(job, [&](const float* in) {
    return job.planar
               ? stage.process(planar(in, job.block, job.channels), planar(out, job.block, job.outputs))
               : stage.process(interleaved(in, job.block, job.channels),
                               interleaved(out, job.block, job.outputs));
  });
  job.bytes_at_end = heap_in_use() - before;
  return accepted;
}

bool replay_c(Replay& job, float* out) {
  gaussline_stage* stage = nullptr;
  gaussline_load(static_cast<int>(job.kind), job.state, job.state_bytes, &stage);
  const bool accepted = time_blocks(job, [&](const float* in) {
    return gaussline_process(stage, in, job.channels, out, job.outputs, job.block) == GAUSSLINE_OK;
  });
  gaussline_destroy(stage);
  return accepted;
}

}  // namespace

/// False if the stage refused a block.
extern "C" bool replay(Replay* job) {
  // In the order of gaussline_kind.
  constexpr std::array kThroughCpp{replay_cpp<Gaussianizer>,  replay_cpp<Whitener>, replay_cpp<Separator>,
                                   replay_cpp<PriceAnalyser>, replay_cpp<Density>,  replay_cpp<Classifier>};
  std::vector<float> out(job->block * job->outputs);
  hwy::SetSupportedTargetsForTest(job->instruction_set);
  const bool accepted = (job->through_c ? replay_c : kThroughCpp.at(job->kind))(*job, out.data());
  hwy::SetSupportedTargetsForTest(0);
  return accepted;
}

/// The instruction sets that run here, as a bit each. The lowest bit is the best.
extern "C" std::int64_t instruction_set_bits() {
  std::int64_t bits = 0;
  for (const std::int64_t target : instruction_sets()) bits |= target;
  return bits;
}

extern "C" const char* instruction_set_name(std::int64_t bit) { return hwy::TargetName(bit); }

}  // namespace gaussline::test
