#include "samples.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace gaussline::python {
namespace {

std::ptrdiff_t width_of(const Samples& samples) { return samples.doubles ? sizeof(double) : sizeof(float); }

/// An array need not be aligned.
template <class T>
T load_sample(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class Stored, class Sample>
void read_as(const std::byte* from, std::ptrdiff_t stride, std::ptrdiff_t count, Sample* to) {
  for (std::ptrdiff_t t = 0; t < count; ++t)
    to[t] = static_cast<Sample>(load_sample<Stored>(from + t * stride));
}

template <class Stored, class Sample>
void write_as(const Sample* from, std::byte* to, std::ptrdiff_t stride, std::ptrdiff_t count) {
  for (std::ptrdiff_t t = 0; t < count; ++t) {
    const auto value = static_cast<Stored>(from[t]);
    std::memcpy(to + t * stride, &value, sizeof value);
  }
}

struct Addresses {
  std::intptr_t first;
  std::intptr_t end;
};

Addresses addresses_of(const Samples& samples) {
  const std::ptrdiff_t parts = samples.complex ? 2 : 1;
  const std::ptrdiff_t down = (static_cast<std::ptrdiff_t>(samples.frames) - 1) * samples.frame_stride;
  const std::ptrdiff_t across =
      (static_cast<std::ptrdiff_t>(samples.channels) / parts - 1) * samples.column_stride;
  const auto start = reinterpret_cast<std::intptr_t>(samples.data);
  constexpr std::ptrdiff_t kNone = 0;
  return {start + std::min(down, kNone) + std::min(across, kNone),
          start + std::max(down, kNone) + std::max(across, kNone) + parts * width_of(samples)};
}

}  // namespace

std::byte* Samples::channel(std::size_t index) const noexcept {
  const auto c = static_cast<std::ptrdiff_t>(index);
  return complex ? data + c / 2 * column_stride + c % 2 * width_of(*this) : data + c * column_stride;
}

double Samples::at(std::size_t frame, std::size_t index) const noexcept {
  const std::byte* const place = channel(index) + static_cast<std::ptrdiff_t>(frame) * frame_stride;
  return doubles ? load_sample<double>(place) : load_sample<float>(place);
}

bool Samples::overtakes(const Samples& input) const noexcept {
  const bool in_place = data == input.data && frame_stride == input.frame_stride &&
                        column_stride == input.column_stride && doubles == input.doubles;
  if (in_place || frames == 0) return false;
  const Addresses written = addresses_of(*this);
  const Addresses read = addresses_of(input);
  return written.first < read.end && read.first < written.end;
}

template <class Sample>
std::optional<FrameView<Sample>> Samples::view() const noexcept {
  if (channels == 0) return FrameView<Sample>(nullptr, frames, 0, 0, 0);
  constexpr std::ptrdiff_t kWidth = sizeof(Sample);
  const bool aligned = (reinterpret_cast<std::intptr_t>(data) | frame_stride | column_stride) % kWidth == 0;
  const bool evenly_spaced = !complex || channels == 2 || column_stride == 2 * kWidth;
  if (width_of(*this) != kWidth || !aligned || !evenly_spaced || frame_stride <= 0 || column_stride < 0)
    return std::nullopt;
  return FrameView<Sample>(reinterpret_cast<Sample*>(data), frames, channels, frame_stride / kWidth,
                           complex ? 1 : column_stride / kWidth);
}

template <class Sample>
void Samples::read(std::size_t first, FrameView<Sample> to) const noexcept {
  const auto copy = doubles ? read_as<double, Sample> : read_as<float, Sample>;
  const std::ptrdiff_t start = static_cast<std::ptrdiff_t>(first) * frame_stride;
  for (std::size_t c = 0; c < channels; ++c)
    copy(channel(c) + start, frame_stride, static_cast<std::ptrdiff_t>(to.frames()), to.channel(c));
}

template <class Sample>
void Samples::write(std::size_t first, FrameView<Sample> from) const noexcept {
  const auto copy = doubles ? write_as<double, Sample> : write_as<float, Sample>;
  const std::ptrdiff_t start = static_cast<std::ptrdiff_t>(first) * frame_stride;
  for (std::size_t c = 0; c < channels; ++c)
    copy(from.channel(c), channel(c) + start, frame_stride, static_cast<std::ptrdiff_t>(from.frames()));
}

void process_samples(Stage& stage, const Samples& in, const Samples& out) {
  stream_views(in, out, [&](const auto& from, const auto& to) { stage.process(from, to); });
}

template std::optional<OutputView> Samples::view() const noexcept;
template std::optional<DoubleOutputView> Samples::view() const noexcept;
template void Samples::read(std::size_t, OutputView) const noexcept;
template void Samples::read(std::size_t, DoubleOutputView) const noexcept;
template void Samples::write(std::size_t, OutputView) const noexcept;
template void Samples::write(std::size_t, DoubleOutputView) const noexcept;

}  // namespace gaussline::python
