#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/live.hpp"
#include "separation_summary.hpp"

namespace gaussline::cli {
namespace {

/// It writes NaN, a figure not yet measured, as null.
using SeparationJson = nlohmann::ordered_json;

SeparationJson output_json(const SeparationSummary& summary, std::size_t index) {
  const OutputStatus& output = summary.status.outputs[index];
  const auto figure = [&](double value) { return output.active ? SeparationJson(value) : SeparationJson(); };
  SeparationJson json;
  json["separated"] = output.separated;
  json["active"] = output.active;
  json["silent"] = output.silent;
  json["lost"] = output.lost;
  json["power_share"] = figure(output.power_share);
  json["variance"] = figure(output.variance);
  json["skew"] = figure(output.skew);
  json["excess_kurtosis"] = figure(output.excess_kurtosis);
  json["dependence"] = figure(output.dependence);
  json["strongest_on"] = SeparationJson::array();
  if (!output.active) return json;
  for (const io::Channel& channel : summary.strongest_on(index)) json["strongest_on"].push_back(channel.name);
  return json;
}

}  // namespace

std::string separation_json(const SeparationSummary& summary) {
  const SeparatorStatus& status = summary.status;
  SeparationJson json;
  json["model"] = model_names[static_cast<std::size_t>(summary.config.model)];
  json["complex"] = summary.config.complex;
  json["rate"] = summary.config.rate_hz;
  json["channels"] = summary.channels.size();
  json["separated"] = status.separated;
  json["locked"] = status.locked;
  json["rank"] = status.rank;
  json["dependence"] = status.dependence;
  json["relocks"] = status.relocks;
  json["jumps"] = summary.jumps ? SeparationJson(*summary.jumps) : SeparationJson();
  json["counts"] = {{"frames", summary.counts.frames},
                    {"missing_samples", summary.counts.missing_samples},
                    {"spikes", summary.counts.spikes},
                    {"flat_samples", summary.counts.flat_samples},
                    {"recoveries", summary.counts.recoveries}};
  json["removed"] = summary.removed();
  for (std::size_t index = 0; index < status.outputs.size(); ++index)
    json["outputs"].push_back(output_json(summary, index));
  return json.dump(2, ' ', false, SeparationJson::error_handler_t::replace) + '\n';
}

}  // namespace gaussline::cli
