#include "separation/status/describe.hpp"

#include <cmath>
#include <limits>

namespace gaussline {

void describe_outputs(const Unmixer& unmixer, const Verdict& verdict, bool complex,
                      std::span<const double> gains, SeparatorStatus& status) noexcept {
  const OutputMoments& moments = unmixer.moments();
  double total_power = 0;
  double total_dependence = 0;
  std::size_t measured = 0;
  status.rank = 0;
  for (std::size_t i = 0; i < status.outputs.size(); ++i) {
    OutputStatus& output = status.outputs[i] = {.lost = unmixer.identities().lost(i)};
    if (!unmixer.started() || unmixer.unmixing().spare(i)) continue;
    output = {.active = true,
              .silent = moments.silent(i) && (!complex || moments.silent(partner(i))),
              .separated = verdict.outputs_separated()[i] != 0,
              .power_share = moments.power(i) * std::pow(unmixer.unmixing().pattern_length(i), 2),
              .skew = moments.skew(i),
              .excess_kurtosis = moments.excess_kurtosis(i),
              .dependence = verdict.dependences()[i],
              .variance = moments.power(i) * gains[i] * gains[i],
              .lost = output.lost};
    total_power += output.power_share;
    if (!std::isnan(output.dependence)) {
      total_dependence += output.dependence;
      ++measured;
    }
    status.rank += output.silent ? 0 : 1;
  }
  for (OutputStatus& output : status.outputs) output.power_share /= total_power > 0 ? total_power : 1;
  status.locked = unmixer.locked();
  status.separated = verdict.separated() && status.rank > (complex ? 2U : 1U);
  status.dependence = measured > 0 ? total_dependence / static_cast<double>(measured)
                                   : std::numeric_limits<double>::quiet_NaN();
  status.relocks = unmixer.relocks();
  status.steady_frames = unmixer.steady_frames();
}

}  // namespace gaussline
