// What all stages share.
//
// A stage is built from a config struct. The constructor throws std::invalid_argument for a bad setting
// and allocates all that the stage will need. One thread uses it at a time. Besides the verbs below, each has
//
//   status()     What it has seen and learned. The reference holds until the next call.
//   config()     The settings in force, with every automatic choice filled in.
//   load(bytes)  Static: the stage that `save` gave those bytes for. Throws StateError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gaussline/filter.hpp"
#include "gaussline/frames.hpp"
#include "gaussline/state_error.hpp"

namespace gaussline {

inline constexpr std::size_t kMaxChannels = 1024;
/// For stages that hold a matrix: the whitener and the separator.
inline constexpr std::size_t kMaxMatrixChannels = 512;
inline constexpr std::size_t kMinWindowFrames = 64;
inline constexpr std::size_t kMaxWindowFrames = std::size_t{1} << 24;
/// The limit on channels x window_frames.
inline constexpr std::size_t kMaxWindowSamples = std::size_t{1} << 28;
/// The limit on a channel's name, or a class's label.
inline constexpr std::size_t kMaxLabelBytes = 1024;

/// What the stream has brought since construction or `reset`.
struct StreamCounts {
  std::uint64_t frames = 0;
  /// NaN or infinite. These are not learned from, and give a finite output.
  std::uint64_t missing_samples = 0;
  /// Lone samples far beyond their channel's recent range.
  std::uint64_t spikes = 0;
  /// Samples of hops in which their channel never moved: silence, or a stuck sensor.
  std::uint64_t flat_samples = 0;
  /// Times that the stage found its estimate broken and started again.
  std::uint64_t recoveries = 0;
};

namespace detail {
class StageCore;
}  // namespace detail

/// No noexcept method allocates, locks or prints.
class Stage {
 public:
  Stage(Stage&& other) noexcept;
  Stage& operator=(Stage&& other) noexcept;
  virtual ~Stage();

  /// One output frame for each input frame, from earlier frames' statistics only. It gives the same bits
  /// however the stream is cut into blocks. `out` may be `in`. False, with nothing done, for a wrong shape.
  bool process(InputView in, OutputView out) noexcept;
  /// Stages work in floats, so a channel that varies too little beside its level for those has an offset
  /// taken off first. Whatever is in the input's units gets it back: means, marginals and cleaned channels.
  bool process(DoubleInputView in, DoubleOutputView out) noexcept;
  /// Forgets the stream, offsets included, and thaws. It keeps every choice that was made for the stage: the
  /// settings, the filter, and which outputs to remove.
  void reset() noexcept;
  /// Takes in the unfinished hop and stops learning; `freeze(false)` starts again.
  void freeze(bool frozen = true) noexcept;
  /// The whole state as portable bytes. A loaded stage carries on bit for bit.
  [[nodiscard]] std::vector<std::byte> save() const;

  [[nodiscard]] std::size_t input_channels() const noexcept;
  [[nodiscard]] std::size_t output_channels() const noexcept;
  /// How far the output lags the input.
  [[nodiscard]] std::size_t latency_frames() const noexcept;
  /// These two are also in `status`, which may take longer.
  [[nodiscard]] const StreamCounts& counts() const noexcept;
  [[nodiscard]] bool frozen() const noexcept;
  /// What is being taken off each channel, after any filter.
  [[nodiscard]] std::span<const double> offsets() const noexcept;

  /// Puts a filter in front of the stage, to be saved with it; or none. Throws std::invalid_argument unless
  /// it has the stage's channels.
  void set_filter(std::optional<Filter> filter);
  /// Null if there is none. Reset it before a loaded stage meets another recording.
  [[nodiscard]] Filter* filter() noexcept;
  [[nodiscard]] const Filter* filter() const noexcept;

  /// From the config: none, or one for each channel.
  [[nodiscard]] const std::vector<std::string>& channel_names() const noexcept;
  /// For each of the stage's channels, its place among a recording's. A stage without names takes them as
  /// they come. Throws std::invalid_argument, with both lists, unless all are found.
  [[nodiscard]] std::vector<std::size_t> find_channels(std::span<const std::string> names) const;

 protected:
  explicit Stage(std::unique_ptr<detail::StageCore> core) noexcept;

 private:
  friend class detail::StageCore;
  std::unique_ptr<detail::StageCore> core_;
};

}  // namespace gaussline
