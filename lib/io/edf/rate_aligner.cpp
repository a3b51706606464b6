#include "io/edf/rate_aligner.hpp"

#include <algorithm>
#include <utility>

namespace gaussline::io {

template <class Producer>
void RateAligner::Queue::append(std::size_t room, const Producer& produce) {
  if (2 * taken >= samples.size()) {
    samples.erase(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken, 0)));
  }
  const std::size_t held = samples.size();
  samples.resize(held + room);
  samples.resize(held + produce(interleaved(samples.data() + held, room, 1)));
}

void RateAligner::add_channel(std::size_t samples_per_record, bool codes) {
  Queue& queue = queues_.emplace_back();
  if (samples_per_record == frames_per_record_) return;
  queue.resampler.emplace(ResamplerConfig{.input_rate_hz = static_cast<double>(samples_per_record),
                                          .output_rate_hz = static_cast<double>(frames_per_record_),
                                          .held_channels = std::vector<std::size_t>(codes ? 1 : 0, 0)});
}

void RateAligner::push(std::size_t channel, std::span<const float> samples) {
  pushed_ = true;
  Queue& queue = queues_[channel];
  if (queue.resampler) {
    queue.append(queue.resampler->max_output_frames(samples.size()),
                 [&](OutputView out) { return queue.resampler->process(interleaved(samples, 1), out); });
    return;
  }
  queue.append(samples.size(), [&](OutputView out) {
    std::ranges::copy(samples, out.channel(0));
    return samples.size();
  });
}

void RateAligner::finish() {
  if (!std::exchange(pushed_, false)) return;
  for (Queue& queue : queues_) {
    if (!queue.resampler) continue;
    queue.append(queue.resampler->max_output_frames(queue.resampler->lookahead_frames()),
                 [&](OutputView out) { return queue.resampler->flush(out); });
  }
}

std::size_t RateAligner::pop(float* samples, std::size_t frames) {
  for (const Queue& queue : queues_) frames = std::min(frames, queue.samples.size() - queue.taken);
  for (std::size_t channel = 0; channel < queues_.size(); ++channel) {
    Queue& queue = queues_[channel];
    for (std::size_t frame = 0; frame < frames; ++frame) {
      samples[frame * queues_.size() + channel] = queue.samples[queue.taken + frame];
    }
    queue.taken += frames;
  }
  return frames;
}

}  // namespace gaussline::io
