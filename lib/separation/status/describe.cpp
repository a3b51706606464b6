#include "separation/status/describe.hpp"

#include <algorithm>
#include <cmath>

namespace gaussline {
namespace {

constexpr double kMostDependence = 0.1;

void describe_each(const Unmixer& unmixer, bool complex, std::span<const double> gains,
                   std::vector<OutputStatus>& outputs) {
  const OutputMonitor& monitor = unmixer.monitor();
  double total_power = 0;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = {};
    if (!unmixer.started() || unmixer.unmixing().spare(i)) continue;
    outputs[i] = {.active = true,
                  .silent = monitor.silent(i) && (!complex || monitor.silent(partner(i))),
                  .separated = unmixer.proven(),
                  .power_share = monitor.power(i) * std::pow(unmixer.unmixing().pattern_length(i), 2),
                  .skew = monitor.skew(i),
                  .excess_kurtosis = monitor.excess_kurtosis(i),
                  .variance = monitor.power(i) * gains[i] * gains[i]};
    total_power += outputs[i].power_share;
  }
  for (OutputStatus& output : outputs) output.power_share /= total_power > 0 ? total_power : 1;
}

/// An empty Q holds only traces of the others, so it counts for little.
double share_of_pair(const OutputMonitor& monitor, std::size_t output) {
  const double other = monitor.power(partner(output));
  return monitor.power(output) < other ? monitor.power(output) / other : 1;
}

void compare_pairs(const OutputMonitor& monitor, bool complex, std::vector<OutputStatus>& outputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    OutputStatus& output = outputs[i];
    for (std::size_t j = 0; j < outputs.size() && output.active; ++j) {
      if (j == i || (complex && j == partner(i)) || !outputs[j].active) continue;
      const double share = complex ? std::min(share_of_pair(monitor, i), share_of_pair(monitor, j)) : 1;
      output.dependence = std::max(output.dependence, share * monitor.dependence(i, j));
      // A non-circular source may leave only noise in its Q, which does not make it Gaussian.
      if (monitor.interchangeable(i, j) && (!complex || monitor.interchangeable(partner(i), partner(j))))
        output.separated = false;
    }
    if (output.dependence > kMostDependence) output.separated = false;
  }
}

}  // namespace

void describe_unmixer(const Unmixer& unmixer, bool complex, std::span<const double> gains,
                      SeparatorStatus& status) noexcept {
  describe_each(unmixer, complex, gains, status.outputs);
  compare_pairs(unmixer.monitor(), complex, status.outputs);
  status.separated = status.locked = unmixer.locked();
  status.relocks = unmixer.relocks();
  status.steady_frames = unmixer.steady_hops() * kHopFrames;
  status.rank = 0;
  status.dependence = 0;
  double active = 0;
  for (const OutputStatus& output : status.outputs) {
    if (!output.active) continue;
    status.dependence += (output.dependence - status.dependence) / ++active;
    status.rank += output.silent ? 0 : 1;
    status.separated = status.separated && output.separated;
  }
}

}  // namespace gaussline
