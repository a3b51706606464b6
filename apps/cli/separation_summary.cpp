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

/// A real output, or an I and Q together.
struct SourceRow {
  std::size_t first = 0;
  OutputStatus figures;
};

/// The shape is that of the stronger, since a non-circular source may leave only noise in the other.
OutputStatus joined(const OutputStatus& i, const OutputStatus& q) {
  OutputStatus both = i.power_share < q.power_share ? q : i;
  both.power_share = i.power_share + q.power_share;
  both.dependence = std::fmax(i.dependence, q.dependence);
  return both;
}

std::vector<SourceRow> sources_by_power(const SeparationSummary& summary) {
  const std::vector<OutputStatus>& outputs = summary.status.outputs;
  std::vector<SourceRow> sources;
  for (std::size_t i = 0; i < outputs.size(); i += summary.width())
    sources.push_back({i, summary.config.complex ? joined(outputs[i], outputs[i + 1]) : outputs[i]});
  std::ranges::stable_sort(sources, std::greater{}, [](const SourceRow& source) {
    return source.figures.active ? source.figures.power_share : -1;
  });
  return sources;
}

/// Not the rank, which leaves out the sources that fell silent before the end.
std::size_t active_outputs(const SeparatorStatus& status) {
  return static_cast<std::size_t>(std::ranges::count_if(status.outputs, &OutputStatus::active));
}

/// The matrix has settled, but its verdict is still to come, as after loading another version's state.
bool unjudged(const SeparationSummary& summary) {
  const auto unmeasured = [](const OutputStatus& output) { return std::isnan(output.dependence); };
  return summary.status.locked && active_outputs(summary.status) > summary.width() &&
         std::ranges::all_of(summary.status.outputs, unmeasured);
}

void say_outputs(const SeparationSummary& summary) {
  std::vector<std::vector<std::string>> rows{
      {"output", "power", "skew", "kurtosis", "dependence", "separated", "strongest on"}};
  const char* const otherwise = unjudged(summary) ? "-" : "no";
  for (const auto& [first, output] : sources_by_power(summary)) {
    const std::string number =
        summary.config.complex ? fmt::format("{}-{}", first, first + 1) : fmt::to_string(first);
    if (output.active) {
      rows.push_back({number, fmt::format("{:.1f}%", 100 * output.power_share),
                      fmt::format("{:.2f}", output.skew), fmt::format("{:.2f}", output.excess_kurtosis),
                      std::isnan(output.dependence) ? "-" : fmt::format("{:.3f}", output.dependence),
                      output.separated ? "yes" : otherwise,
                      name_some(summary.strongest_on(first)) + (output.silent ? " (silent at the end)" : "") +
                          (output.lost ? " (lost its source)" : "")});
    } else {
      rows.push_back({number, "-", "-", "-", "-", "spare", output.lost ? "(lost its source)" : ""});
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

bool never_locked(const SeparatorStatus& status) {
  return !status.locked && !status.frozen && status.relocks == 0;
}

void say_loss(const SeparationSummary& summary, std::size_t output) {
  if (summary.removal.lost_throughout(output)) {
    warn(fmt::format("output {} had lost its source throughout, so removing it changed nothing", output));
    return;
  }
  const RemovalLog::Loss& loss = summary.removal.loss(output);
  const auto seconds = [&](std::uint64_t frames) {
    return static_cast<double>(frames) / summary.config.rate_hz;
  };
  warn(fmt::format("output {} lost its source at {:.6g} s{}, so it was not removed for {:.6g} s in all",
                   output, seconds(loss.first_frame),
                   summary.status.outputs[output].lost ? " and ended without it" : "", seconds(loss.frames)));
}

void say_removal(const SeparationSummary& summary) {
  if (never_locked(summary.status)) {
    warn("it is not locked, and nothing is removed from a stream before the first lock");
    return;
  }
  const ChannelList removed = summary.removed();
  if (!removed.empty())
    say(fmt::format("Removed output{} {}", removed.size() == 1 ? "" : "s", fmt::join(removed, ", ")));
  if (summary.jumps) return;  // the status is only the last stretch's
  for (const std::size_t index : summary.to_remove) {
    const OutputStatus& output = summary.status.outputs[index];
    if (summary.removal.loss(index).frames > 0) say_loss(summary, index);
    if (output.lost) continue;
    if (!output.active) {
      warn(fmt::format("output {} is spare, so removing it changed nothing", index));
    } else if (!output.separated && !unjudged(summary)) {
      warn(fmt::format("output {} is not fully separated, so parts of other sources went with it", index));
    }
  }
}

}  // namespace

void RemovalLog::look(const SeparatorStatus& status, std::uint64_t frame) {
  for (std::size_t output = 0; output < losses_.size(); ++output) {
    if (!status.outputs[output].lost) continue;
    Loss& loss = losses_[output];
    if (loss.frames == 0) loss.first_frame = frame_;
    loss.frames += frame - frame_;
  }
  frame_ = frame;
}

ChannelList SeparationSummary::removed() const {
  ChannelList outputs = first_channels(status.outputs.size());
  std::erase_if(outputs, [&](std::size_t output) {
    const auto same_source = [&](std::size_t asked) { return asked / width() == output / width(); };
    return never_locked(status) || removal.lost_throughout(output) ||
           std::ranges::none_of(to_remove, same_source);
  });
  return outputs;
}

std::vector<io::Channel> SeparationSummary::strongest_on(std::size_t output) const {
  const auto weight = [&](std::size_t channel) { return mixing[channel * status.outputs.size() + output]; };
  const auto strength = [&](std::size_t channel) {
    return std::hypot(weight(channel), config.complex ? weight(channel + 1) : 0);
  };
  ChannelList order;
  for (std::size_t channel = 0; channel < channels.size(); channel += width()) order.push_back(channel);
  std::ranges::stable_sort(order, std::greater{}, strength);
  order.resize(std::min(order.size(), kStrongestChannelsShown));
  std::erase_if(
      order, [&, least = strength(order[0]) / 2](std::size_t channel) { return strength(channel) < least; });
  return pick(channels, order);
}

void say_separation(const SeparationSummary& summary) {
  const SeparatorStatus& status = summary.status;
  const char* const otherwise = unjudged(summary) ? "not yet judged" : "not fully separated";
  std::string headline =
      fmt::format("{}, {}. Rank {} of {}.", status.locked ? "Locked" : "Not locked",
                  status.separated ? "separated" : otherwise, status.rank, summary.channels.size());
  if (!std::isnan(status.dependence)) headline += fmt::format(" Dependence left {:.3f}.", status.dependence);
  if (status.relocks > 0 && !summary.jumps)
    headline += fmt::format(" The mixture changed {}.", counted(status.relocks, "time"));
  say(headline);
  say_outputs(summary);
  const std::size_t found = active_outputs(status);
  if (found == summary.width() && summary.config.components == summary.channels.size()) {
    warn("the input holds a single signal, which cannot be split: each source needs a sensor of its own");
  } else if (found == 0 && status.counts.frames > 4096) {
    warn("nothing could be learned: the channels never vary, or no frame has a sample from all of them");
  } else if (unjudged(summary)) {
    say("The input was too short to tell whether the outputs are separated.");
  } else if (!status.separated) {
    say(status.locked ? "Outputs marked 'no' may be Gaussian, noisy, clipped, echoes, or more sources than "
                        "there are channels."
                      : "The matrix had not settled by the end. On a short file, more --passes may help.");
  }
  if (summary.jumps) say_stretches(*summary.jumps, summary.config.rate_hz);
  if (!summary.to_remove.empty()) say_removal(summary);
}

}  // namespace gaussline::cli
