// Fig. 6 and eq. 13 as written, beside the Separator, on two sources turned by a known angle.
#include <fmt/format.h>

#include <array>

#include "gaussline/paper_topology.hpp"
#include "gaussline/separator.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

constexpr std::size_t kTopologyFrames = 16'384;
constexpr std::array kTopologyColumns{"mixture", "R2' x", "h(R1 z)", "known shapes", "blind"};

std::array<std::vector<float>, kTopologyColumns.size()> topology_outputs(const std::vector<float>& mixture,
                                                                         const std::vector<float>& examples) {
  const PaperTopologyFit fit = fit_paper_topology(planar(mixture, 2), planar(examples, 2));
  const auto separated = [&](const SeparatorConfig& config) {
    std::vector<float> outputs(mixture.size());
    Separator(config).process(planar(mixture, 2), planar(outputs, 2));
    return outputs;
  };
  return {mixture, fit.rotated, fit.projected,
          separated({.channels = 2, .sources = {SourceDistribution::from_sample(examples)}}),
          separated({.channels = 2})};
}

}  // namespace

Findings linear_topology(Random& random, Effort effort) {
  Table table{
      fmt::format(
          "Signal to distortion in dB, on {} frames. The paper takes the minimum of eq. 13 to separate, at\n"
          "both R2' x and h(R1 z). The last two columns are the Separator, which Gaussianizes after\n"
          "rotating, with and without the sources' distribution.",
          kTopologyFrames),
      {{"sources", "angle"}}};
  table.rows[0].insert(table.rows[0].end(), kTopologyColumns.begin(), kTopologyColumns.end());
  std::vector<LinePlot> plots;
  for (const auto& [name, shape] : {std::pair{"uniform", GeneralisedGaussian::uniform()},
                                    std::pair{"Laplace", GeneralisedGaussian::laplace()}}) {
    LinePlot plot{fmt::format("Two {} sources", name), "Angle of the mixture, degrees",
                  "Signal to distortion, dB"};
    for (const char* column : kTopologyColumns)
      plot.lines.push_back({column, {}, {}, plot.lines.empty() ? Stroke::kWide : Stroke::kSolid});
    const int step = effort.quick ? 15 : 5;
    for (int degrees = step; degrees <= 45; degrees += step) {
      const std::vector<float> sources = source_pair(shape, kTopologyFrames, random);
      const auto outputs =
          topology_outputs(turned_pair(sources, degrees), source_pair(shape, kTopologyFrames, random));
      std::vector<std::string> row{name, std::to_string(degrees)};
      for (std::size_t k = 0; k < outputs.size(); ++k) {
        plot.lines[k].x.push_back(degrees);
        plot.lines[k].y.push_back(separation_db(planar(sources, 2), planar(outputs[k], 2)));
        row.push_back(fmt::format("{:.1f}", plot.lines[k].y.back()));
      }
      if (degrees % 15 == 0) table.rows.push_back(std::move(row));
    }
    plots.push_back(std::move(plot));
  }
  return {{table}, plots};
}

}  // namespace gaussline::cli::paper
