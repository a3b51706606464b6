#include "separation_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "common/console.hpp"

namespace gaussline::cli {
namespace {

constexpr std::size_t kStrongestChannelsShown = 3;
constexpr std::size_t kJumpsShown = 8;

/// The channels on which an output is largest, leaving out any below half the first.
std::string strongest_channels(const std::vector<double>& mixing, std::size_t output,
                               const std::vector<io::Channel>& channels) {
  const std::size_t outputs = mixing.size() / channels.size();
  const auto strength = [&](std::size_t channel) { return std::abs(mixing[channel * outputs + output]); };
  ChannelList order = first_channels(channels.size());
  std::ranges::stable_sort(order, std::greater{}, strength);
  order.resize(std::min(order.size(), kStrongestChannelsShown));
  std::erase_if(
      order, [&, least = strength(order[0]) / 2](std::size_t channel) { return strength(channel) < least; });
  return name_some(pick(channels, order));
}

void say_outputs(const SeparatorStatus& status, const std::vector<double>& mixing,
                 const std::vector<io::Channel>& channels) {
  std::vector<std::vector<std::string>> rows{
      {"output", "power", "skew", "kurtosis", "dependence", "separated", "strongest on"}};
  for (std::size_t index = 0; index < status.outputs.size(); ++index) {
    const OutputStatus& output = status.outputs[index];
    if (output.active) {
      rows.push_back(
          {fmt::to_string(index), fmt::format("{:.1f}%", 100 * output.power_share),
           fmt::format("{:.2f}", output.skew), fmt::format("{:.2f}", output.excess_kurtosis),
           fmt::format("{:.3f}", output.dependence), output.separated ? "yes" : "no",
           strongest_channels(mixing, index, channels) + (output.silent ? " (silent at the end)" : "")});
    } else {
      rows.push_back({fmt::to_string(index), "-", "-", "-", "-", "spare", ""});
    }
  }
  std::ranges::for_each(tabulate(rows, ">>>>><<"), say);
}

void say_stretches(const std::vector<std::uint64_t>& jumps, double rate_hz) {
  say("The mixture changes, so each stretch of the file has a matrix of its own. The table describes the "
      "last.");
  if (jumps.empty()) return;
  std::vector<std::string> times;
  for (std::size_t k = 0; k < std::min(jumps.size(), kJumpsShown); ++k)
    times.push_back(fmt::format("{:.6g} s", static_cast<double>(jumps[k]) / rate_hz));
  warn(fmt::format("the mixture jumps at {}{}, where sources of like shape may have changed numbers",
                   fmt::join(times, ", "), jumps.size() > times.size() ? " and later" : ""));
}

void say_removal(const SeparatorStatus& status, const ChannelList& removed, bool by_stretches) {
  if (!status.locked && !status.frozen && status.relocks == 0) {
    warn("it is not locked, and nothing is removed from a stream before the first lock");
    return;
  }
  say(fmt::format("Removed output{} {}", removed.size() == 1 ? "" : "s", fmt::join(removed, ", ")));
  if (by_stretches) return;  // the status is only the last one's
  for (const std::size_t index : removed) {
    if (!status.outputs[index].active) {
      warn(fmt::format("output {} is spare, so removing it changed nothing", index));
    } else if (!status.outputs[index].separated) {
      warn(fmt::format("output {} is not fully separated, so parts of other sources went with it", index));
    }
  }
}

}  // namespace

void summarise_separation(Separator& separator, const std::vector<io::Channel>& channels,
                          const ChannelList& removed,
                          const std::optional<std::vector<std::uint64_t>>& jumps) {
  const SeparatorStatus& status = separator.status();
  say(fmt::format("{}, {}. Rank {} of {}. Dependence left {:.3f}.{}", status.locked ? "Locked" : "Not locked",
                  status.separated ? "separated" : "not fully separated", status.rank, channels.size(),
                  status.dependence,
                  status.relocks == 0 || jumps
                      ? ""
                      : fmt::format(" The mixture changed {}.", counted(status.relocks, "time"))));
  say_outputs(status, separator.mixing(), channels);
  // Not the rank, which leaves out the sources that fell silent before the end.
  const auto found = std::ranges::count_if(status.outputs, &OutputStatus::active);
  if (found == 1 && separator.config().components == channels.size()) {
    warn("the input holds a single signal, which cannot be split: each source needs a sensor of its own");
  } else if (found == 0 && status.counts.frames > 4096) {
    warn("nothing could be learned: the channels never vary, or no frame has a sample from all of them");
  } else if (!status.locked) {
    say("The matrix had not settled by the end. On a short file, more --passes may help.");
  } else if (!status.separated) {
    say("Outputs marked 'no' may be Gaussian, noisy, clipped, echoes, or more sources than there are "
        "channels.");
  }
  if (jumps) say_stretches(*jumps, separator.config().rate_hz);
  if (!removed.empty()) say_removal(status, removed, jumps.has_value());
}

}  // namespace gaussline::cli
