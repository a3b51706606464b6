#include "tables/samples.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace gaussline::tables {
namespace {

std::ptrdiff_t width_of(const Samples& samples) { return samples.doubles ? sizeof(double) : sizeof(float); }

/// An array need not be aligned.
template <class T>
T load_sample(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void read_as(const std::byte* from, std::ptrdiff_t stride, std::ptrdiff_t count, double offset, double scale,
             float* to) {
  for (std::ptrdiff_t t = 0; t < count; ++t)
    to[t] = static_cast<float>((load_sample<T>(from + t * stride) - offset) * scale);
}

template <class T>
void write_as(const float* from, double offset, std::byte* to, std::ptrdiff_t stride, std::ptrdiff_t count) {
  const double lowering = 0 - offset;  // taking away a zero keeps the sign of -0, which adding one does not
  for (std::ptrdiff_t t = 0; t < count; ++t) {
    const auto value = static_cast<T>(from[t] - lowering);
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

Samples Samples::of_doubles(std::span<double> values, std::size_t channels) noexcept {
  return {.data = reinterpret_cast<std::byte*>(values.data()),
          .frames = values.size() / channels,
          .channels = channels,
          .frame_stride = static_cast<std::ptrdiff_t>(channels * sizeof(double)),
          .column_stride = sizeof(double),
          .doubles = true};
}

std::byte* Samples::channel(std::size_t index) const noexcept {
  const auto c = static_cast<std::ptrdiff_t>(index);
  return complex ? data + c / 2 * column_stride + c % 2 * width_of(*this) : data + c * column_stride;
}

double Samples::at(std::size_t frame, std::size_t index) const noexcept {
  const std::byte* const place = channel(index) + static_cast<std::ptrdiff_t>(frame) * frame_stride;
  return doubles ? load_sample<double>(place) : load_sample<float>(place);
}

Samples Samples::slice(std::size_t first, std::size_t count) const noexcept {
  Samples part = *this;
  part.data += static_cast<std::ptrdiff_t>(first) * frame_stride;
  part.frames = count;
  return part;
}

std::optional<OutputView> Samples::view() const noexcept {
  constexpr std::ptrdiff_t kWidth = sizeof(float);
  const bool aligned = (reinterpret_cast<std::intptr_t>(data) | frame_stride | column_stride) % kWidth == 0;
  const bool evenly_spaced = !complex || channels == 2 || column_stride == 2 * kWidth;
  if (doubles || !aligned || !evenly_spaced || frame_stride <= 0 || column_stride < 0) return std::nullopt;
  return OutputView(reinterpret_cast<float*>(data), frames, channels, frame_stride / kWidth,
                    complex ? 1 : column_stride / kWidth);
}

bool Samples::overtakes(const Samples& input) const noexcept {
  const bool in_place = data == input.data && frame_stride == input.frame_stride &&
                        column_stride == input.column_stride && doubles == input.doubles;
  if (in_place || frames == 0) return false;
  const Addresses written = addresses_of(*this);
  const Addresses read = addresses_of(input);
  return written.first < read.end && read.first < written.end;
}

void read_channel(const Samples& from, std::size_t channel, double offset, double scale, float* to) noexcept {
  (from.doubles ? read_as<double> : read_as<float>)(from.channel(channel), from.frame_stride,
                                                    static_cast<std::ptrdiff_t>(from.frames), offset, scale,
                                                    to);
}

void write_channel(const float* from, double offset, const Samples& to, std::size_t channel) noexcept {
  (to.doubles ? write_as<double> : write_as<float>)(from, offset, to.channel(channel), to.frame_stride,
                                                    static_cast<std::ptrdiff_t>(to.frames));
}

}  // namespace gaussline::tables
