// What all stages share.
//
// A stage is built from a config struct. The constructor throws std::invalid_argument for a bad setting
// and allocates all that the stage will need. One thread uses it at a time, through the same verbs:
//
//   process(in, out)  One output frame for each input frame, from earlier frames' statistics only. It never
//                     allocates, locks or prints, and gives the same bits however the stream is cut into
//                     blocks. `out` may be `in`. It returns false, and does nothing, if a view's shape is
//                     wrong.
//   reset()           Forgets the stream, and thaws.
//   freeze(bool)      Takes in the unfinished hop and stops learning; `freeze(false)` starts again.
//   status()          What it has seen and learned. The reference holds until the next call.
//   save(), load()    The whole state as portable bytes. A loaded stage carries on bit for bit.
//
// Of these, only `save` and `load` allocate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace gaussline {

inline constexpr std::size_t kMaxChannels = 1024;
/// For stages that hold a matrix: the whitener and the separator.
inline constexpr std::size_t kMaxMatrixChannels = 512;
inline constexpr std::size_t kMinWindowFrames = 64;
inline constexpr std::size_t kMaxWindowFrames = std::size_t{1} << 24;
/// The limit on channels x window_frames.
inline constexpr std::size_t kMaxWindowSamples = std::size_t{1} << 28;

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

/// Thrown by `load` for bytes that are damaged, too new, or another stage's.
class StateError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gaussline
