// The way into a stage: through its filter, less its offsets, and into floats.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include "dsp/offsets.hpp"
#include "gaussline/filter.hpp"

namespace gaussline {

/// to = from - offsets. With taps there are more channels than offsets, which then repeat.
template <class Sample>
void take_off(FrameView<const Sample> from, std::span<const double> offsets, OutputView to) noexcept {
  for (std::size_t c = 0; c < from.channels(); ++c) {
    const Sample* const x = from.channel(c);
    float* const y = to.channel(c);
    const double offset = offsets[c % offsets.size()];
    for (std::size_t t = 0; t < from.frames(); ++t)
      y[t * to.frame_stride()] = static_cast<float>(x[t * from.frame_stride()] - offset);
  }
}

/// to = from + offsets, or `from` itself if there are none.
template <class Sample>
void put_back(InputView from, std::span<const double> offsets, FrameView<Sample> to) noexcept {
  for (std::size_t c = 0; c < from.channels(); ++c) {
    const float* const y = from.channel(c);
    Sample* const x = to.channel(c);
    const double offset = offsets.empty() ? 0 : offsets[c % offsets.size()];
    for (std::size_t t = 0; t < from.frames(); ++t)
      x[t * to.frame_stride()] = static_cast<Sample>(y[t * from.frame_stride()] + offset);
  }
}

class Inlet {
 public:
  struct Manner {
    /// The frames are learned from, so they may move the offsets.
    bool watched = false;
    /// The outputs are the input's channels, so they get the offsets back.
    bool input_units = false;
  };

  Inlet(std::size_t channels, std::size_t most_outputs)
      : offsets(channels), narrowed_(channels * kChunkFrames), results_(most_outputs * kChunkFrames) {}

  void reset() noexcept;
  void set_filter(std::optional<Filter> filter);
  [[nodiscard]] Filter* filter() noexcept { return filter_ ? &*filter_ : nullptr; }

  /// Takes `in` through `run(InputView, OutputView)`, and calls `moved()` whenever the offsets change.
  template <class Sample>
  void pass(FrameView<const Sample> in, FrameView<Sample> out, Manner manner, auto run, auto moved) {
    if constexpr (std::is_same_v<Sample, float>) {
      if (manner.watched && in.frames() > 0) offsets.fix();
      if (!filter_ && !offsets.any()) return run(in, out);
    }
    for (std::size_t first = 0; first < in.frames(); first += kChunkFrames) {
      const auto x = filtered(in.slice(first, std::min(kChunkFrames, in.frames() - first)));
      for (std::size_t done = 0, count = 0; done < x.frames(); done += count) {
        count = x.frames() - done;
        if constexpr (std::is_same_v<Sample, double>) {
          if (manner.watched) count = offsets.watch(x.slice(done, count));
        }
        run_in_floats(x.slice(done, count), out.slice(first + done, count), manner.input_units, run);
        if (offsets.move()) moved();
      }
    }
  }

  /// Takes the stream's first frames through `run` again, less the present offsets, and drops the outputs.
  void replay(std::size_t outputs, auto run) {
    const DoubleInputView first = offsets.first_frames();
    const OutputView x = planar(narrowed_.data(), first.frames(), first.channels());
    take_off(first, offsets.values(), x);
    run(x, planar(results_.data(), first.frames(), outputs));
  }

  /// For a fit, which starts afresh: a new inlet's view of a whole table. It holds while `samples` does.
  template <class Sample>
  InputView admit_table(FrameView<const Sample> table, std::vector<float>& samples) {
    reset();
    std::vector<Sample> through_filter(filter_ ? table.frames() * table.channels() : 0);
    if (filter_) {
      filter_->process(table, planar(through_filter, table.channels()));
      filter_->reset();
      table = planar(through_filter, table.channels());
    }
    if constexpr (std::is_same_v<Sample, double>) {
      offsets.choose(table);
    } else {
      offsets.fix();
      if (!filter_) return table;
    }
    samples.resize(table.frames() * table.channels());
    take_off(table, offsets.values(), planar(samples, table.channels()));
    return planar(samples, table.channels());
  }

  void serialize(State& state);

  Offsets offsets;

 private:
  /// Short enough to stay in the cache between the conversion and the stage.
  static constexpr std::size_t kChunkFrames = 256;

  template <class Sample>
  FrameView<const Sample> filtered(FrameView<const Sample> x) noexcept {
    if (!filter_) return x;
    const auto y = planar(std::get<std::vector<Sample>>(filtered_).data(), x.frames(), x.channels());
    filter_->process(x, y);
    return y;
  }

  template <class Sample>
  void run_in_floats(FrameView<const Sample> in, FrameView<Sample> out, bool input_units, auto& run) {
    const OutputView x = planar(narrowed_.data(), in.frames(), in.channels());
    const OutputView y = planar(results_.data(), in.frames(), out.channels());
    take_off(in, offsets.values(), x);
    run(x, y);
    if (!input_units) return put_back(y, {}, out);
    // Adding the change to the input keeps the digits that the floats had no room for.
    constexpr double kLargest = std::numeric_limits<Sample>::max();
    for (std::size_t c = 0; c < out.channels(); ++c) {
      for (std::size_t t = 0; t < out.frames(); ++t) {
        const double rest =
            std::isfinite(x(t, c)) ? static_cast<double>(in(t, c)) - x(t, c) : offsets.values()[c];
        out(t, c) = static_cast<Sample>(std::clamp(y(t, c) + rest, -kLargest, kLargest));
      }
    }
  }

  std::optional<Filter> filter_;
  // Scratch.
  std::tuple<std::vector<float>, std::vector<double>> filtered_;
  std::vector<float> narrowed_;
  std::vector<float> results_;
};

}  // namespace gaussline
