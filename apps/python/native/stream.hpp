// A stage that takes any `Samples`. Floats in a layout that a view can describe go to it as they are. The
// rest pass through a small buffer, less their offsets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "offsets.hpp"
#include "state/archive.hpp"
#include "tables/samples.hpp"

namespace gaussline::python {

using tables::Samples;

/// Short enough to stay in the cache between the conversion and the stage.
inline constexpr std::size_t kChunkFrames = 256;

/// Takes `in` less `taken` through `job(InputView, OutputView)`, and adds `given`. An empty span means zeros.
void in_chunks(const Samples& in, std::span<const double> taken, const Samples& out,
               std::span<const double> given, std::vector<float>& buffer, auto job) {
  buffer.resize((in.channels + out.channels) * kChunkFrames);
  for (std::size_t first = 0; first < in.frames; first += kChunkFrames) {
    const std::size_t count = std::min(kChunkFrames, in.frames - first);
    const OutputView x = planar(buffer.data(), count, in.channels);
    const OutputView y = planar(buffer.data() + count * in.channels, count, out.channels);
    const Samples from = in.slice(first, count);
    const Samples to = out.slice(first, count);
    for (std::size_t c = 0; c < in.channels; ++c)
      read_channel(from, c, taken.empty() ? 0 : taken[c], 1, x.channel(c));
    job(x, y);
    for (std::size_t c = 0; c < out.channels; ++c)
      write_channel(y.channel(c), given.empty() ? 0 : given[c], to, c);
  }
}

template <class Stage>
class Stream {
 public:
  explicit Stream(Stage made) : stage(std::move(made)), offsets_(stage.config().channels) {
    if (!kTakesOffsets) offsets_.forgo();
  }

  [[nodiscard]] const std::vector<double>& offsets() const noexcept { return offsets_.values(); }

  [[nodiscard]] std::size_t output_channels() const noexcept {
    if constexpr (requires { stage.output_channels(); }) return stage.output_channels();
    if constexpr (requires { Stage::kFirstBlame; }) return Stage::kFirstBlame;
    if constexpr (kHasClasses) return stage.config().labels.size();
    return stage.config().channels;
  }

  /// The shapes have been checked. An `out` of no channels asks for no output.
  void process(const Samples& in, const Samples& out) {
    if (in.frames == 0) return;
    if (kHasClasses) return pass(in, out);
    if (offsets_.open() && !in.doubles && offsets_.opening().frames == 0) offsets_.forgo();
    if (!kTakesOffsets && in.doubles && stage.status().counts.frames == 0) require_floats_suffice(in);
    std::size_t done = 0;
    for (; done < in.frames && offsets_.open(); ++done) {
      if (offsets_.hold(in.slice(done, 1))) reconsider(offsets_.opening().frames - 1);
      if (offsets_.full()) offsets_.close();
      pass(in.slice(done, 1), out.slice(done, 1));
    }
    if (done < in.frames) pass(in.slice(done, in.frames - done), out.slice(done, in.frames - done));
  }

  /// For `job(InputView)` that starts the stage afresh on a whole table. If it throws, the offsets stay.
  void fit(const Samples& table, auto job) {
    Offsets chosen = Offsets::of_table(table);
    if (const auto view = table.view()) {
      job(*view);
    } else {
      std::vector<float> floats(table.frames * table.channels);
      const OutputView copy = planar(floats, table.channels);
      for (std::size_t c = 0; c < table.channels; ++c)
        read_channel(table, c, chosen.values()[c], 1, copy.channel(c));
      job(copy);
    }
    offsets_ = std::move(chosen);
  }

  /// A classifier's frames cannot be replayed without their classes, so the first that it learns set the
  /// offsets.
  void learn(const Samples& in, std::size_t class_index) {
    if (in.frames == 0) return;
    if (offsets_.open()) offsets_ = Offsets::of_table(in);
    offsets_.meet(in);
    if (const auto view = in.view(); view && offsets_.none()) {
      stage.learn(*view, class_index);
      return;
    }
    in_chunks(in, offsets(), {}, {}, buffer_,
              [&](InputView from, OutputView /*none*/) { stage.learn(from, class_index); });
  }

  void freeze(bool frozen) {
    if (frozen && offsets_.open() && !kHasClasses) {
      reconsider(offsets_.opening().frames);
      offsets_.close();
    }
    stage.freeze(frozen);
  }

  void reset() {
    if constexpr (requires { stage.stop_removing(); }) stage.stop_removing();
    gives_input_units = false;
    stage.reset();
    if (kTakesOffsets) offsets_ = Offsets(stage.config().channels);
  }

  /// The stage's own bytes, unless another program would misread them for want of the offsets.
  [[nodiscard]] std::vector<std::byte> save() {
    std::vector<std::byte> own = stage.save();
    if (offsets_.none()) return own;
    Archive archive(kName);
    archive.bytes(own);
    archive(offsets_, gives_input_units);
    return archive.finish();
  }

  [[nodiscard]] static Stream load(std::span<const std::byte> state) {
    const std::string_view text(reinterpret_cast<const char*>(state.data()), state.size());
    if (text.size() < kNameAt || !text.substr(kNameAt).starts_with(kName)) {
      Stream stream(Stage::load(state));
      stream.offsets_.forgo();
      return stream;
    }
    Archive archive(kName, state);
    std::vector<std::byte> own;
    archive.bytes(own);
    Stream stream(Stage::load(own));
    archive(stream.offsets_, stream.gives_input_units);
    archive.check(!stream.gives_input_units || stream.output_channels() == stream.offsets().size());
    archive.finish();
    return stream;
  }

  Stage stage;
  /// The outputs are the input's channels, so they get the offsets back.
  bool gives_input_units = false;

 private:
  /// A device sees a signal's true level, so the analyser must too.
  static constexpr bool kTakesOffsets = !requires(Stage & analyser) { analyser.snapshot(); };
  static constexpr bool kHasClasses = requires(Stage & classifier) { classifier.class_of(""); };
  static constexpr std::string_view kName = "float64 stream";
  static constexpr std::size_t kNameAt = 20;

  void reconsider(std::size_t frames_shown) {
    if (!offsets_.choose()) return;
    stage.reset();
    pass(offsets_.opening().slice(0, frames_shown), {});
  }

  void pass(const Samples& in, const Samples& out) {
    const auto x = in.view();
    const auto y = out.view();
    if (x && (y || out.channels == 0) && offsets_.none()) {
      y ? static_cast<void>(stage.process(*x, *y)) : listen(*x);
      return;
    }
    offsets_.meet(in);
    in_chunks(in, offsets(), out, gives_input_units ? std::span(offsets()) : std::span<const double>(),
              buffer_, [this](InputView from, OutputView to) {
                to.channels() > 0 ? static_cast<void>(stage.process(from, to)) : listen(from);
              });
  }

  void listen(InputView in) {
    if constexpr (requires { stage.process(in); }) {
      stage.process(in);
    } else {
      std::vector<float> unheard(in.frames() * output_channels());
      stage.process(in, planar(unheard, output_channels()));
    }
  }

  Offsets offsets_;
  std::vector<float> buffer_;
};

}  // namespace gaussline::python
