// The recording as `gaussline price` needs it: all of it or its last frames, and perhaps more than once.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/input.hpp"
#include "common/interrupt.hpp"

namespace gaussline::cli {

class PriceSource {
 public:
  PriceSource(Input& input, std::optional<std::size_t> last_frames, bool read_again)
      : input_(input), last_frames_(last_frames), held_(last_frames || (read_again && input.is_stream())) {}

  void replay(const std::string& activity, const std::function<void(InputView)>& take) {
    if (!held_) {
      input_.pass(activity, [&](OutputView block, const io::Extras& /*extras*/) { take(block); });
    } else {
      if (samples_.empty()) hold();
      take(interleaved(samples_, input_.working_channels()));
    }
    // Interrupting is how an endless stream is ended, but part of a file is not what was asked about.
    if (!input_.is_stream()) throw_if_interrupted();
  }

 private:
  void hold() {
    const std::size_t kept = last_frames_.value_or(0) * input_.working_channels();
    const auto trim_past = [&](std::size_t size) {
      if (last_frames_ && samples_.size() > size)
        samples_.erase(samples_.begin(), samples_.end() - static_cast<std::ptrdiff_t>(kept));
    };
    input_.pass("Reading", [&](OutputView block, const io::Extras& /*extras*/) {
      for (std::size_t t = 0; t < block.frames(); ++t) {
        for (std::size_t c = 0; c < block.channels(); ++c) samples_.push_back(block(t, c));
      }
      trim_past(kept + kept / 2);
    });
    trim_past(kept);
  }

  Input& input_;
  std::optional<std::size_t> last_frames_;
  bool held_;
  std::vector<float> samples_;
};

}  // namespace gaussline::cli
