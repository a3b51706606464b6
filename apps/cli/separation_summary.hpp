// How far a separation can be trusted, and what each output looks like.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/channel_list.hpp"
#include "gaussline/io.hpp"
#include "gaussline/separator.hpp"

namespace gaussline::cli {

/// What the status at the end cannot tell of a removal from a stream.
class RemovalLog {
 public:
  /// The frames for which an output's source was lost, and so left in.
  struct Loss {
    std::uint64_t first_frame = 0;
    std::uint64_t frames = 0;
  };

  explicit RemovalLog(std::size_t outputs) : losses_(outputs) {}

  /// The status stands for the frames from the last look up to this one.
  void look(const SeparatorStatus& status, std::uint64_t frame);

  [[nodiscard]] const Loss& loss(std::size_t output) const { return losses_[output]; }
  [[nodiscard]] bool lost_throughout(std::size_t output) const {
    return frame_ > 0 && losses_[output].frames == frame_;
  }

 private:
  std::vector<Loss> losses_;
  std::uint64_t frame_ = 0;
};

struct SeparationSummary {
  SeparatorConfig config;
  SeparatorStatus status;
  /// Of one pass over this input. The status's include every pass, and a loaded state's past.
  StreamCounts counts;
  std::vector<io::Channel> channels;
  std::vector<double> mixing;
  ChannelList to_remove;
  RemovalLog removal;
  /// Given if a file was taken stretch by stretch. The status is then the last one's.
  std::optional<std::vector<std::uint64_t>> jumps;

  /// The outputs of one source, and the channels of one sensor.
  [[nodiscard]] std::size_t width() const noexcept { return config.complex ? 2 : 1; }
  /// The outputs that were taken out of the input, or out of part of it, in order.
  [[nodiscard]] ChannelList removed() const;
  /// The channels on which an output is largest, leaving out any below half the first, and any Q.
  [[nodiscard]] std::vector<io::Channel> strongest_on(std::size_t output) const;
};

void say_separation(const SeparationSummary& summary);
[[nodiscard]] std::string separation_json(const SeparationSummary& summary);

}  // namespace gaussline::cli
