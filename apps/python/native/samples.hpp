// An array's samples, floats or doubles in any layout, as the views that the library takes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/stage.hpp"

namespace gaussline::python {

/// Frames x channels. A complex column is two channels, I then Q.
struct Samples {
  std::byte* data = nullptr;
  std::size_t frames = 0;
  std::size_t channels = 0;
  /// In bytes, and of either sign.
  std::ptrdiff_t frame_stride = 0;
  std::ptrdiff_t column_stride = 0;
  bool doubles = false;
  bool complex = false;

  [[nodiscard]] std::byte* channel(std::size_t index) const noexcept;
  [[nodiscard]] double at(std::size_t frame, std::size_t index) const noexcept;
  /// Whether writing these could spoil frames of `input` that are still to be read.
  [[nodiscard]] bool overtakes(const Samples& input) const noexcept;

  /// The same memory, if a view of this type can describe it.
  template <class Sample>
  [[nodiscard]] std::optional<FrameView<Sample>> view() const noexcept;
  /// These copy the frames from `first` on, to or from a planar view.
  template <class Sample>
  void read(std::size_t first, FrameView<Sample> to) const noexcept;
  template <class Sample>
  void write(std::size_t first, FrameView<Sample> from) const noexcept;
};

/// Short enough to stay in the cache between the copy and the job.
inline constexpr std::size_t kChunkFrames = 256;

template <class Sample>
void pass_as(const Samples& in, const Samples& out, auto& job) {
  const auto x = in.view<Sample>();
  const auto y = out.view<Sample>();
  if (x && y) return static_cast<void>(job(FrameView<const Sample>(*x), *y));
  std::vector<Sample> buffer((in.channels + out.channels) * std::min(kChunkFrames, in.frames));
  for (std::size_t first = 0; first < in.frames; first += kChunkFrames) {
    const std::size_t count = std::min(kChunkFrames, in.frames - first);
    const auto from = x ? x->slice(first, count) : planar(buffer.data(), count, in.channels);
    const auto to =
        y ? y->slice(first, count) : planar(buffer.data() + count * in.channels, count, out.channels);
    if (!x) in.read(first, from);
    static_cast<void>(job(FrameView<const Sample>(from), to));
    if (!y) out.write(first, to);
  }
}

/// Runs `job(in, out)` on views of the input's type, a chunk at a time if either has to be copied. A stream
/// must go by that type, since only doubles move its offsets. `out` may have no channels.
void stream_views(const Samples& in, const Samples& out, auto job) {
  in.doubles ? pass_as<double>(in, out, job) : pass_as<float>(in, out, job);
}

/// The same in doubles if either is, so that a level which is put back keeps its digits.
void map_views(const Samples& in, const Samples& out, auto job) {
  in.doubles || out.doubles ? pass_as<double>(in, out, job) : pass_as<float>(in, out, job);
}

template <class Sample>
void table_as(const Samples& table, auto& job) {
  if (const auto view = table.view<Sample>()) return static_cast<void>(job(FrameView<const Sample>(*view)));
  std::vector<Sample> copy(table.frames * table.channels);
  table.read(0, planar(copy, table.channels));
  job(FrameView<const Sample>(planar(copy, table.channels)));
}

/// Runs `job(view)` once, on all the frames.
void whole_view(const Samples& table, auto job) {
  table.doubles ? table_as<double>(table, job) : table_as<float>(table, job);
}

/// `Stage::process`, on samples in any layout.
void process_samples(Stage& stage, const Samples& in, const Samples& out);

}  // namespace gaussline::python
