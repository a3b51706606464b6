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

struct SeparationSummary {
  SeparatorConfig config;
  SeparatorStatus status;
  /// Of one pass over this input. The status's include every pass, and a loaded state's past.
  StreamCounts counts;
  std::vector<io::Channel> channels;
  std::vector<double> mixing;
  ChannelList to_remove;
  /// Given if a file was taken stretch by stretch. The status is then the last one's.
  std::optional<std::vector<std::uint64_t>> jumps;

  /// The outputs of one source, and the channels of one sensor.
  [[nodiscard]] std::size_t width() const noexcept { return config.complex ? 2 : 1; }
  /// The outputs that were taken out of the input, in order.
  [[nodiscard]] ChannelList removed() const;
  /// The channels on which an output is largest, leaving out any below half the first, and any Q.
  [[nodiscard]] std::vector<io::Channel> strongest_on(std::size_t output) const;
};

void say_separation(const SeparationSummary& summary);
[[nodiscard]] std::string separation_json(const SeparationSummary& summary);

}  // namespace gaussline::cli
